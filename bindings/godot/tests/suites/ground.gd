## The game's own colliders are ground and walls.
extends "../suite.gd"

const HEIGHT := 3.0


func _add_slab() -> void:
	add_body(StaticBody3D.new(), box(Vector3(200, 2, 200)), Vector3.UP * (HEIGHT - 1))


func _add_scaled_mesh() -> void:
	var plane := PlaneMesh.new()
	plane.subdivide_width = 30
	plane.subdivide_depth = 30
	var body := add_body(StaticBody3D.new(), plane.create_trimesh_shape(), Vector3.UP * HEIGHT)
	body.scale = Vector3(50, 1, 100)


func _add_convex() -> void:
	var mesh := BoxMesh.new()
	mesh.size = Vector3(200, 2 * HEIGHT, 200)
	add_body(StaticBody3D.new(), mesh.create_convex_shape())


func _add_cylinder() -> void:
	var shape := CylinderShape3D.new()
	shape.radius = 100
	shape.height = 2 * HEIGHT
	add_body(StaticBody3D.new(), shape)


func _add_boundary() -> void:
	var shape := WorldBoundaryShape3D.new()
	shape.plane = Plane(Vector3.UP, HEIGHT - 1)
	add_body(StaticBody3D.new(), shape, Vector3.UP)


func _add_csg() -> CSGBox3D:
	var slab := CSGBox3D.new()
	slab.size = Vector3(200, 2 * HEIGHT, 200)
	slab.use_collision = true
	return add(slab)


func _add_grid_map() -> GridMap:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_mesh(0, BoxMesh.new())
	grid.mesh_library.set_item_shapes(0, [box(Vector3.ONE * 2), Transform3D.IDENTITY])
	for x in range(-3, 3):
		for z in range(-40, 4):
			grid.set_cell_item(Vector3i(x, 0, z), 0)
	return add(grid, Vector3.UP * (HEIGHT - 2))


## Adds a wall 20 m ahead of the origin.
func _add_wall() -> StaticBody3D:
	return add_body(StaticBody3D.new(), box(Vector3(20, 4, 1)), Vector3(0, 2, -20))


func test_a_car_stands_and_drives_on_every_kind_of_collider() -> void:
	var grounds: Array[Callable] = [
		_add_slab,
		_add_scaled_mesh,
		_add_convex,
		_add_cylinder,
		_add_boundary,
		_add_csg,
		_add_grid_map,
	]
	for add_ground in grounds:
		await start_again()
		add_ground.call()
		await tick(2)
		var car := add_car(Vector3.UP * HEIGHT, LOSSLESS)
		car.linear_velocity = Vector3.FORWARD * 20
		await run(3)
		check_near(car.position.y, HEIGHT, 0.001, "the height on %s" % add_ground)
		check_near(car.position.z, -60, 0.05, "the place on %s" % add_ground)


func test_a_height_map_is_where_the_engine_has_it() -> void:
	var shape := HeightMapShape3D.new()
	shape.map_width = 5
	shape.map_depth = 4
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var heights := PackedFloat32Array()
	for index in 20:
		heights.append(0.15 * random.randf())
	shape.map_data = heights
	add_body(StaticBody3D.new(), shape).scale = Vector3.ONE * 20
	await tick(2)
	for place: Vector3 in [Vector3(-35, 0, -25), Vector3(-25, 0, -15), Vector3(34, 0, 5)]:
		var ray := PhysicsRayQueryParameters3D.create(place + Vector3.UP * 9, place + Vector3.DOWN)
		var hit := find_world_3d().direct_space_state.intersect_ray(ray)
		var car := add_car(hit.position + Vector3.UP * 0.2)
		car.brake = 1
		await run(3)
		check_near((car.position - hit.position).dot(hit.normal), 0, 0.005, "the height")


func test_a_body_with_no_node_is_ground_until_it_is_freed() -> void:
	var shape := box(Vector3(20, 2, 20))
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, shape.get_rid(), Transform3D(Basis(), Vector3.DOWN))
	PhysicsServer3D.body_set_space(body, find_world_3d().space)
	var car := add_car()
	await run(1)
	check_near(car.position.y, 0, 0.001, "the height")
	PhysicsServer3D.free_rid(body)
	await run(1)
	check(car.position.y < -4, "the car should fall")


func test_a_wall_stops_a_car_until_the_game_takes_it_away() -> void:
	var ways := {
		"left": func(_wall: StaticBody3D, _car: Node) -> void: pass,
		"freed": func(wall: StaticBody3D, _car: Node) -> void: wall.free(),
		"moved": func(wall: StaticBody3D, _car: Node) -> void: wall.position.y = 20,
		"relayered": func(wall: StaticBody3D, _car: Node) -> void: wall.collision_layer = 2,
		"disabled": func(wall: StaticBody3D, _car: Node) -> void: wall.get_child(0).disabled = true,
		"shrunk": func(wall: StaticBody3D, _car: Node) -> void: wall.get_child(0).shape.size.y = 1,
		"excepted":
		func(wall: StaticBody3D, car: RigidBody3D) -> void: car.add_collision_exception_with(wall),
	}
	for way: String in ways:
		await start_again()
		add_floor()
		var wall := _add_wall()
		var car := add_car()
		var hits := listen(car.barrier_hit)
		car.throttle = 0.5
		await run(4)
		check_near(car.position.z, -19.5 + 1.8, 0.05, "the place at the wall")
		check(not hits.is_empty(), "the car should tell of the wall")
		ways[way].call(wall, car)
		await run(2)
		check((car.position.z < -22) == (way != "left"), "a wall that is %s" % way)


func test_a_wall_that_appears_just_ahead_stops_a_car() -> void:
	add_floor()
	var car := add_car(Vector3.ZERO, LOSSLESS)
	car.linear_velocity = Vector3.FORWARD * 40
	while car.position.z > -15.5:
		await tick()
	_add_wall()
	await run(1)
	check(car.position.z > -18, "the car should not pass")


func test_a_hole_in_csg_or_in_a_grid_map_is_felt_at_once() -> void:
	var slab := _add_csg()
	await tick(2)
	var car := add_car(Vector3.UP * HEIGHT)
	await run(1)
	var hole := CSGBox3D.new()
	hole.size = Vector3(10, 20, 10)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	slab.add_child(hole)
	await run(0.5)
	check_near(car.linear_velocity.y, -0.5 * GRAVITY, 0.6, "the fall through CSG")

	await start_again()
	var grid := _add_grid_map()
	await tick(2)
	car = add_car(Vector3.UP * HEIGHT)
	await run(1)
	grid.clear()
	await run(0.5)
	check_near(car.linear_velocity.y, -0.5 * GRAVITY, 0.6, "the fall through a GridMap")


func test_only_the_layers_of_the_mask_are_ground() -> void:
	add_floor().collision_layer = 4
	var falls := add_car()
	var stands := add_car(Vector3.RIGHT * 10)
	stands.collision_mask = 4
	await run(1)
	check_near(falls.position.y, -0.5 * GRAVITY, 0.05, "the height of a car that falls")
	check_near(stands.position.y, 0, 0.001, "the height of a car that stands")


## A braked car stops in v² / 2μg, and the preset's tyres have a friction of 1.5.
func test_friction_and_a_ground_each_scale_the_grip() -> void:
	var ice := PhysicsMaterial.new()
	ice.friction = 0.2
	var mud := TrackboundGround.new()
	mud.grip = 0.2
	mud.tag = "mud"
	for material: PhysicsMaterial in [ice, mud]:
		await start_again()
		add_floor().physics_material_override = material
		var car := add_car(Vector3.ZERO, LOSSLESS.merged({"wheels.grip": 1}))
		car.linear_velocity = Vector3.FORWARD * 15
		car.brake = 1
		await run(7)
		check_near(-car.position.z, 15 * 15 / (2 * 1.5 * 0.2 * GRAVITY), 0.5, "the distance")
		check(car.get_ground_tag() == ("mud" if material == mud else ""), "the tag")


func test_a_shape_that_is_a_magnet_holds_a_car_upside_down() -> void:
	var magnet := TrackboundGround.new()
	magnet.magnet = true
	var ceiling := add_body(StaticBody3D.new(), box(Vector3(100, 2, 100)), Vector3.UP)
	ceiling.get_child(0).set_meta("trackbound_ground", magnet)
	var car := add_car()
	car.rotation.z = PI
	await run(2)
	check(car.get_support() == "magnet", "the car should be held")
	check_near(car.position.y, 0, 0.005, "the height")


func test_a_platform_that_a_script_moves_carries_a_parked_car() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		var deck := add_body(AnimatableBody3D.new(), box(Vector3(20, 1, 20)), Vector3.DOWN * 0.5)
		var car := add_car(Vector3.RIGHT * 5)
		car.brake = 1
		var start := Vector3.ZERO
		var slip := 0.0
		for index in 12 * rate:
			var time := float(index) / rate
			var share := 0.5 - 0.5 * cos(TAU * time / 12)
			var origin := Vector3(12, 4, 0) * share + Vector3.DOWN * 0.5
			deck.transform = Transform3D(Basis(Vector3.UP, 2 * share), origin)
			await tick()
			var on_deck := deck.to_local(car.position) * Vector3(1, 0, 1)
			if time < 2:
				start = on_deck
			slip = maxf(slip, on_deck.distance_to(start))
		check_near(slip, 0, 0.005, "the slip")


func test_a_conveyor_carries_a_parked_car() -> void:
	add_floor().constant_linear_velocity = Vector3.RIGHT * 2
	var car := add_car()
	car.brake = 1
	await run(2)
	check_near(car.linear_velocity.x, 2, 0.01, "the speed")


func test_a_car_tips_a_see_saw() -> void:
	var plank: RigidBody3D = add_body(RigidBody3D.new(), box(Vector3(4, 0.2, 16)), Vector3.UP)
	plank.mass = 300
	add_floor()
	var hinge := HingeJoint3D.new()
	hinge.rotation.y = PI / 2
	hinge.node_a = plank.get_path()
	add(hinge, Vector3.UP)
	var car := add_car(Vector3(0, 1.1, -4))
	car.brake = 1
	await run(5)
	check_near(plank.rotation.x, -asin(0.9 / 8), 0.01, "the plank's pitch")
	check_near(plank.to_local(car.position).y, 0.1, 0.01, "the car's height over it")


func test_a_crate_takes_the_momentum_that_a_car_loses() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		var crate: RigidBody3D = add_body(RigidBody3D.new(), box(Vector3.ONE), Vector3(0, 0.35, -9))
		crate.mass = 400
		crate.gravity_scale = 0
		crate.linear_damp_mode = RigidBody3D.DAMP_MODE_REPLACE
		var car := add_car(Vector3.ZERO, LOSSLESS)
		car.gravity_scale = 0
		car.linear_velocity = Vector3.FORWARD * 40
		car.contact_monitor = true
		var touches := listen(car.body_entered)
		await run(0.5)
		var momentum := MASS * car.linear_velocity + crate.mass * crate.linear_velocity
		check_near(-momentum.z / (MASS * 40), 1, 0.005, "the share of the momentum")
		check(crate.linear_velocity.z < -25, "the crate should be struck")
		check([crate] in touches, "the car should tell of the crate")


## Godot Physics lets any resting body sink by a centimetre. The car must add nothing to that.
func test_a_car_keeps_its_height_over_a_loose_slab() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		add_floor()
		var slabs: Array[RigidBody3D] = []
		for x: float in [0, 10]:
			slabs.append(add_body(RigidBody3D.new(), box(Vector3(3, 0.2, 5)), Vector3(x, 0.1, 0)))
			slabs[-1].mass = 50
		var car := add_car(Vector3.UP * 0.2)
		car.brake = 1
		await run(3)
		check_near(car.position.y - slabs[0].position.y, 0.1, 0.001, "the height over the slab")
		check_near(slabs[0].position.y, slabs[1].position.y, 0.001, "the slab's height")
