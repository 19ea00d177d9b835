## The game's forces, impulses and areas act on a vehicle as on any rigid body.
extends "../suite.gd"


func _add_area() -> Area3D:
	return add_body(Area3D.new(), box(Vector3.ONE * 2000))


func test_a_car_in_the_air_falls_freely_with_no_damping() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		var car := add_car(Vector3.ZERO, LOSSLESS)
		car.linear_velocity = Vector3.FORWARD * 30
		car.gravity_scale = 0.5
		await tick()
		var before := car.linear_velocity
		await run(2)
		check_near(car.linear_velocity.y - before.y, -GRAVITY, 0.001, "the speed gained")
		check_near(car.linear_velocity.z, -30, 0.001, "the speed along")


func test_an_impulse_and_a_force_each_give_their_momentum() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		add_floor()
		var car := add_car(Vector3.ZERO, LOSSLESS)
		car.gravity_scale = 0
		car.position.y = 50
		await tick(2)
		car.apply_central_impulse(Vector3.FORWARD * MASS * 5)
		await get_tree().process_frame
		car.apply_central_impulse(Vector3.FORWARD * MASS * 5)
		await tick()
		for index in rate:
			car.apply_central_force(Vector3.FORWARD * MASS * 3)
			await tick()
		await tick(2)
		check_near(car.linear_velocity.z, -13, 0.002, "the velocity")


func test_an_impulse_just_after_spawning_is_kept() -> void:
	var car := add_car(Vector3.ZERO, LOSSLESS)
	car.apply_central_impulse(Vector3.FORWARD * MASS * 5)
	await tick(5)
	check_near(car.linear_velocity.z, -5, 0.001, "the velocity")


func test_a_force_pushes_a_rolling_car_along_the_ground() -> void:
	add_floor()
	var car := add_car(Vector3.ZERO, LOSSLESS)
	car.linear_velocity = Vector3.FORWARD * 5
	car.constant_force = Vector3.FORWARD * MASS * 2
	await run(3)
	check_near(car.get_speed(), 11, 0.05, "the speed")


func test_an_area_gives_a_car_its_own_down() -> void:
	var area := _add_area()
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.gravity_direction = Vector3.RIGHT
	add_body(StaticBody3D.new(), box(Vector3(2, 500, 500)), Vector3.RIGHT * 11)
	var car := add_car()
	await run(5)
	check_near(car.basis.y.x, -1, 0.001, "the roof's direction")
	check_near(car.position.x, 10, 0.002, "the place on the wall")


func test_an_area_damps_a_car_as_it_does_a_ball_and_sees_it() -> void:
	var area := _add_area()
	area.linear_damp_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	area.linear_damp = 1
	var entries := listen(area.body_entered)
	var car := add_car(Vector3.ZERO, LOSSLESS)
	var ball: RigidBody3D = add_body(RigidBody3D.new(), SphereShape3D.new(), Vector3.RIGHT * 20)
	await tick(5)
	for body: RigidBody3D in [car, ball]:
		body.linear_velocity = Vector3.FORWARD * 30
	await run(1)
	check_near(car.linear_velocity.z, ball.linear_velocity.z, 0.01, "the velocity")
	check_near(ball.linear_velocity.z, -30 * exp(-1), 0.2, "the ball's velocity")
	check([car] in entries, "the area should see the car")


func test_a_press_between_two_ticks_is_not_lost() -> void:
	add_floor()
	var car := add_car()
	var jumps := listen(car.jumped)
	await run(0.5)
	car.jump = true
	car.jump = false
	await run(0.2)
	check(jumps.size() == 1, "the car should jump once")


## Sends a car at another, and gives how far that is pushed in metres. `prepare` gets both first.
func _push_of(prepare: Callable) -> float:
	await start_again()
	add_floor()
	var moving := add_car(Vector3.ZERO, LOSSLESS)
	var standing := add_car(Vector3.FORWARD * 10, LOSSLESS)
	moving.linear_velocity = Vector3.FORWARD * 10
	prepare.call(moving, standing)
	await run(2)
	return -10 - standing.position.z


func test_vehicles_meet_by_their_layers_and_exceptions() -> void:
	var leave := func(_moving: RigidBody3D, _standing: RigidBody3D) -> void: pass
	var hide_both := func(moving: RigidBody3D, standing: RigidBody3D) -> void:
		moving.collision_layer = 2
		standing.collision_layer = 2
	var excuse := func(moving: RigidBody3D, standing: RigidBody3D) -> void:
		standing.add_collision_exception_with(moving)
	check(await _push_of(leave) > 3, "they should bump by default")
	check_near(await _push_of(hide_both), 0, 0.001, "the push from a layer out of the mask")
	check_near(await _push_of(excuse), 0, 0.001, "the push from an exception")


func test_an_exception_that_is_added_at_a_bump_is_kept() -> void:
	add_floor()
	var first := add_car()
	var second := add_car(Vector3.FORWARD * 6)
	first.linear_velocity = Vector3.FORWARD * 10
	await first.bumped
	first.add_collision_exception_with(second)
	second.brake = 1
	first.throttle = 1
	await run(4)
	check(first.position.z < second.position.z - 10, "the first should have driven through")
	check(first.get_collision_exceptions() == [second], "the exception should still be there")
