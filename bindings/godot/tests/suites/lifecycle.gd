## Pausing, the time scale, interpolation, and freeing any node at any time.
extends "../suite.gd"


func _add_rolling_car() -> TrackboundVehicle3D:
	var car := add_car(Vector3.ZERO, LOSSLESS)
	car.linear_velocity = Vector3.FORWARD * 20
	return car


func test_a_pause_at_any_moment_changes_nothing() -> void:
	add_floor()
	var car := _add_rolling_car()
	var pause := func() -> void: get_tree().paused = true
	for moment in 3:
		await tick(10)
		match moment:
			0:
				pause.call()
			1:
				get_tree().process_frame.connect(pause, CONNECT_ONE_SHOT)
			2:
				get_tree().create_timer(0, true, true).timeout.connect(pause)
		await tick(4)
		var place := car.position
		await tick(300)
		check(car.position == place, "the car should stand while it is paused")
		await get_tree().process_frame
		get_tree().paused = false
		await tick(3)
		check_near(car.linear_velocity.distance_to(Vector3.FORWARD * 20), 0, 0.001, "the change")
		check_near(car.position.y, 0, 0.0002, "the height")


func test_the_time_scale_changes_the_clock_and_not_the_handling() -> void:
	for scale: float in [0.1, 0.5, 2.0]:
		await start_again()
		Engine.time_scale = scale
		await get_tree().process_frame
		await tick()
		add_floor()
		var car := add_car(Vector3.ZERO, LOSSLESS)
		car.throttle = 0.5
		await run(1 / scale)
		await tick()
		check_near(car.get_speed(), 0.5 * 12000 / MASS, 0.2, "the speed at a scale of %s" % scale)


func test_a_car_keeps_its_speed_through_a_time_scale_that_it_cannot_run_at() -> void:
	add_floor()
	var car := _add_rolling_car()
	for scale: float in [0.0, 0.001, 20.0]:
		await tick(10)
		Engine.time_scale = scale
		await tick(10)
		var place := car.position
		await tick(20)
		check_near(car.position.distance_to(place), 0, 0.001, "the move at a scale of %s" % scale)
		Engine.time_scale = 1
		await tick(10)
		check_near(car.get_speed(), 20, 0.001, "the speed after that")
	expect_error("physics_ticks_per_second")


func test_a_frozen_or_disabled_car_waits_and_then_drives_on() -> void:
	add_floor()
	for preset: String in ["grip", "semi"]:
		var car := add_car(Vector3.ZERO, {}, preset)
		car.throttle = 1
		for property: Array in [["freeze", true, false], ["process_mode", 4, 0]]:
			await run(1)
			car.set(property[0], property[1])
			await tick(3)
			var place := car.position
			await run(1)
			check(car.position == place, "a %s should stand for %s" % [preset, property[0]])
			car.set(property[0], property[2])
			await run(2)
			check(car.position.z < place.z - 1, "it should then drive on")
			check_near(car.position.y, 0, 0.05, "its height")
		car.free()


func test_a_frozen_or_disabled_car_can_be_put_on_a_track() -> void:
	var track := add_track([Vector3.BACK * 50, Vector3.FORWARD * 100])
	var car := add_car()
	var distance := 20.0
	for property: Array in [["freeze", true, false], ["process_mode", 4, 0]]:
		await tick(5)
		car.set(property[0], property[1])
		await tick(3)
		car.place_on_track(track, distance)
		await tick(3)
		check_near(car.position.z, 50 - distance, 0.01, "its place under %s" % property[0])
		car.set(property[0], property[2])
		await run(1)
		check_near(car.position.distance_to(Vector3.BACK * (50 - distance)), 0, 0.01, "the error")
		distance += 60


func test_a_semi_that_is_moved_in_the_tree_keeps_one_trailer() -> void:
	add_floor()
	var semi := add_car(Vector3.ZERO, {}, "semi")
	await tick(5)
	semi.reparent(add(Node3D.new()))
	await run(1)
	var is_body := func(child: Node) -> bool: return child is RigidBody3D
	check(semi.get_children(true).filter(is_body).size() == 1, "there should be one trailer")


func test_a_duplicate_of_a_running_car_has_its_wheels_at_rest() -> void:
	add_floor()
	var car := add_car(Vector3.UP * 30)
	car.add_part_nodes()
	car.steer = 1
	await run(1)
	var copy: TrackboundVehicle3D = add(car.duplicate(), Vector3.RIGHT * 10)
	copy.linear_velocity = Vector3.ZERO
	copy.basis = Basis()
	await run(2)
	check_near(copy.position.y, 0, 0.001, "the height")
	check_near(copy.get_node("Wheel").basis.x.x, 1, 0.001, "the direction of an axle")


func test_a_trains_car_may_be_freed() -> void:
	var track := add_track([Vector3.UP * 100, Vector3.FORWARD * 300], "coaster")
	var train: TrackboundTrain3D = add(TrackboundTrain3D.new(), Vector3.ZERO, track)
	await tick(3)
	train.get_cars()[2].free()
	await run(1)
	check(train.get_cars().size() == 5 and train.get_speed() > 2, "the rest should run on")


func test_a_car_that_is_moved_is_there_and_is_drawn_there() -> void:
	get_tree().physics_interpolation = true
	add_floor()
	var car := _add_rolling_car()
	for moment: Signal in [get_tree().process_frame, get_tree().physics_frame]:
		await tick(10)
		car.get_global_transform_interpolated()
		await moment
		car.global_transform = Transform3D(Basis(Vector3.UP, 1), Vector3(200, 0, 0))
		car.linear_velocity = Vector3.ZERO
		car.brake = 1
		await tick(2)
		var drawn := car.get_global_transform_interpolated().origin
		check_near(drawn.distance_to(Vector3(200, 0, 0)), 0, 0.02, "where it is drawn")
		await run(1)
		check_near(car.position.distance_to(Vector3(200, 0, 0)), 0, 0.02, "its place")
		check_near(car.rotation.y, 1, 0.001, "its heading")
		car.position = Vector3.ZERO


func test_a_level_that_leaves_the_tree_and_comes_back_is_still_solid() -> void:
	var level := add(Node3D.new())
	add_floor().reparent(level)
	var car := add_car()
	car.reparent(level)
	await run(0.5)
	remove_child(level)
	await tick(3)
	add_child(level)
	await run(1)
	check_near(car.position.y, 0, 0.001, "the height")


func test_a_body_that_a_car_had_an_exception_for_may_be_freed() -> void:
	add_floor()
	var car := add_car()
	var missile: RigidBody3D = add_body(RigidBody3D.new(), SphereShape3D.new(), Vector3.UP)
	car.add_collision_exception_with(missile)
	await tick(5)
	missile.free()
	await run(0.5)
	check_near(car.position.y, 0, 0.001, "the height")


func test_a_signal_may_free_the_vehicles_and_the_track() -> void:
	var track := add_track([Vector3.BACK * 50, Vector3.FORWARD * 100])
	var first := _add_rolling_car()
	var second := add_car(Vector3.FORWARD * 10)
	first.bumped.connect(
		func(other: Node3D, ..._rest: Array) -> void:
			other.free()
			track.free()
			first.queue_free()
	)
	await run(1)
	check(not is_instance_valid(second) and not is_instance_valid(first), "both should be gone")


func _add_anything(random: RandomNumberGenerator) -> void:
	var place := Vector3(random.randf_range(-8, 8), 1, random.randf_range(-30, 0))
	match random.randi_range(0, 7):
		0:
			add_floor()
		1:
			var track := add_track([Vector3.BACK * 30, Vector3.FORWARD * 90])
			add(TrackboundZone3D.new(), Vector3.ZERO, track)
			add(TrackboundTrain3D.new(), Vector3.ZERO, track)
		2:
			add_body(RigidBody3D.new(), box(Vector3.ONE), place)
		3:
			add_body(StaticBody3D.new(), box(Vector3.ONE * 2), place)
		_:
			var car := add_car(place, {}, ["grip", "semi", "hover", "bike"][random.randi() % 4])
			car.throttle = 1
			car.add_part_nodes()
			car.add_child(TrackboundDriver.new())
			add(TrackboundCamera3D.new(), Vector3.ZERO, car)


func _disturb_anything(random: RandomNumberGenerator) -> void:
	var nodes := find_children("*", "", true, false)
	if nodes.is_empty():
		return
	var node := nodes[random.randi() % nodes.size()]
	var is_outermost := node.get_parent() == self
	match random.randi_range(0, 3):
		0 when is_outermost or node.name.contains("Wheel") or node is TrackboundDriver:
			node.free()
		1 when is_outermost:
			node.queue_free()
		2 when is_outermost:
			remove_child(node)
			add_child(node)
		3 when node is TrackboundVehicle3D:
			node.settings.preset = ["grip", "semi", "kart"][random.randi() % 3]


func test_nodes_may_come_and_go_at_any_moment() -> void:
	var random := RandomNumberGenerator.new()
	random.seed = 7
	var most_cars := 0
	for turn in 600:
		await (get_tree().process_frame if random.randi() % 2 else get_tree().physics_frame)
		if get_child_count() < 12:
			_add_anything(random)
		if random.randi() % 2:
			_disturb_anything(random)
		else:
			_disturb_anything.call_deferred(random)
		var cars := find_children("*", "TrackboundVehicle3D", false, false)
		most_cars = maxi(most_cars, cars.size())
		for car: TrackboundVehicle3D in cars:
			check(car.position.is_finite() and is_finite(car.get_speed()), "a car should be finite")
	check(most_cars > 4, "there should have been several cars at once")
