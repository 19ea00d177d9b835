## Settings, a vehicle's own parts, files, and bad input.
extends "../suite.gd"


func _write(path: String, text: String) -> String:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	return path


func _add_scene(file: String) -> TrackboundScene3D:
	var scene := TrackboundScene3D.new()
	scene.file = file
	return add(scene)


func test_every_preset_drives_with_no_other_node() -> void:
	add_floor()
	var car := TrackboundVehicle3D.new()
	var is_preset := func(property: Dictionary) -> bool: return property.name == "preset"
	var presets: String = car.get_property_list().filter(is_preset)[0].hint_string
	car.free()
	for preset in presets.split(","):
		car = TrackboundVehicle3D.new()
		car.preset = preset
		car.throttle = 1
		add(car, Vector3.UP * 0.5)
		await run(3)
		check(car.position.z < -3 and car.basis.y.y > 0.9, "a %s should drive" % preset)
		car.free()


func test_a_resource_saves_only_its_changes_and_a_car_follows_it() -> void:
	var settings := TrackboundSettings.new()
	settings.preset = "kart"
	var kart_mass := settings.mass
	settings.engine_force = kart_mass
	settings.gears_torque = [Vector2(1000, 20), Vector2(6000, 30)]
	check(settings.set_value("wheels.2.grip", 1.5), "one wheel's key should be taken")
	ResourceSaver.save(settings, "user://kart.tres")
	ResourceLoader.load_threaded_request("user://kart.tres")
	var loaded: TrackboundSettings = ResourceLoader.load_threaded_get("user://kart.tres")
	check(loaded != settings and loaded.changes == settings.changes, "the changes should be read")
	check(loaded.changes.size() == 3 and loaded.mass == kart_mass, "and nothing else saved")
	check(loaded.get_value("wheels.2.grip") == 1.5, "a wheel should have its change")

	add_floor()
	var car := add_car(Vector3.ZERO, LOSSLESS)
	await tick(5)
	car.settings.mass = 2400
	car.throttle = 1
	await run(1)
	check_near(car.get_speed(), 12000.0 / 2400, 0.1, "the speed")
	check(car.mass == 2400, "the body should have the new mass")


func test_new_settings_are_changes_to_each_vehicles_own_preset() -> void:
	var settings := TrackboundSettings.new()
	settings.jump_height = 2
	for preset: String in ["kart", "heavy"]:
		var plain := add_car(Vector3.ZERO, {}, preset)
		var tuned := TrackboundVehicle3D.new()
		tuned.preset = preset
		tuned.settings = settings
		check(settings.mass == plain.mass, "the settings should show the preset's mass")
		add(tuned, Vector3.UP * 20)
		await tick(2)
		check(tuned.mass == plain.mass and plain.mass != MASS, "it should be a %s" % preset)


func test_the_last_mass_to_be_set_is_the_one_that_a_vehicle_has() -> void:
	add_floor()
	var car := TrackboundVehicle3D.new()
	car.settings = TrackboundSettings.new()
	car.mass = 300
	add(car)
	await run(1)
	var height := car.position.y
	check(car.mass == 300, "a mass from before the tree should hold")
	car.mass = 6000
	await run(1)
	check(car.mass == 6000, "a mass from a running game should hold")
	check_near(car.position.y, height, 0.001, "the height, on springs that suit the mass")
	car.settings.engine_power = 1000
	await tick(2)
	check(car.mass == 6000, "another setting should leave it")
	car.settings.mass = 900
	await tick(2)
	check(car.mass == 900, "a new mass in the settings should replace it")


func test_a_shape_that_is_resized_in_a_running_game_is_the_hull() -> void:
	add_floor()
	add_body(StaticBody3D.new(), box(Vector3(50, 10, 2)), Vector3.FORWARD * 21)
	var hull := box(Vector3(1.8, 0.6, 3.6))
	var car: TrackboundVehicle3D = add_body(TrackboundVehicle3D.new(), hull)
	car.get_child(0).position.y = 0.7
	await run(0.5)
	hull.size.z = 8
	car.throttle = 0.2
	await run(12)
	check_near(car.position.z, -20 + hull.size.z / 2, 0.05, "the place against the wall")


func test_a_part_that_does_nothing_is_named() -> void:
	var car := add(TrackboundVehicle3D.new())
	add(TrackboundWheel3D.new(), Vector3.ZERO, add(Node3D.new(), Vector3.ZERO, car))
	expect_error("must be a child")
	add(TrackboundZone3D.new())
	expect_error("must be a child")


func test_a_property_has_its_unit_and_its_range() -> void:
	var is_lock := func(property: Dictionary) -> bool: return property.name == "steering_lock"
	var hint: String = TrackboundSettings.new().get_property_list().filter(is_lock)[0].hint_string
	check(hint.begins_with("0,80,") and hint.ends_with("suffix:°"), "the hint is " + hint)


## The origin is the middle of the body here, as it usually is on a VehicleBody3D.
func test_wheel_nodes_and_a_shape_make_the_car() -> void:
	var ground := add_floor()
	var car := TrackboundVehicle3D.new()
	var wheels: Array[TrackboundWheel3D] = []
	for hub: Vector3 in [Vector3(1, -0.5, 2), Vector3(-1, -0.5, -2)]:
		for side: float in [1, -1]:
			wheels.append(add(TrackboundWheel3D.new(), hub * Vector3(side, 1, 1), car))
			wheels[-1].radius = 0.5
	add_body(car, box(Vector3(2, 0.8, 6)), Vector3.UP)
	car.brake = 1
	await run(2)
	check_near(car.position.y, 1, 0.001, "the height")
	for wheel in wheels:
		check_near(wheel.get_load(), MASS * GRAVITY / 4, 5, "a wheel's load")
		check_near(wheel.global_position.y, 0.5, 0.001, "a hub's height")
		check(wheel.get_contact_body() == ground, "a wheel should name the ground")
	car.steer = 1
	await run(1)
	check(wheels[2].basis.x.z > 0.3 and wheels[0].basis.x.z == 0, "only the front should steer")
	car.steer = 0
	car.brake = 0
	car.throttle = 0.3
	add_body(StaticBody3D.new(), box(Vector3(20, 4, 1)), Vector3.FORWARD * 10)
	await run(5)
	check_near(car.position.z, -9.5 + 3, 0.05, "the place at a wall")


func test_a_semi_with_nodes_for_its_parts_drives_as_one_without() -> void:
	add_floor()
	var plain := add_car(Vector3.ZERO, {}, "semi")
	var fitted := add_car(Vector3.RIGHT * 100, {}, "semi")
	fitted.add_part_nodes()
	var trailer: Node3D = fitted.get_node("Trailer")
	var gap := trailer.global_position.distance_to(fitted.position)
	for car: TrackboundVehicle3D in [plain, fitted]:
		car.throttle = 1
		car.steer = 0.1
	await run(5)
	var error := (fitted.position - Vector3.RIGHT * 100).distance_to(plain.position)
	check(plain.position.length() > 10, "it should drive")
	check_near(error, 0, 0.05, "the difference")
	check_near(trailer.global_position.distance_to(fitted.position), gap, 0.1, "the trailer's gap")


func test_a_file_gives_its_tracks_props_and_vehicles_wherever_its_node_is() -> void:
	_write("user://line.csv", "x,y,z\n0,0,0\n0,0,-100\n0,0,-400\n")
	var text := '[[track]]\nfile = "line.csv"\n[[vehicle]]\nname = "Blue"\nstart = 10\n'
	text += '[[prop]]\nkind = "box"\nsize = [20, 4, 1]\nposition = [0, 2, -40]\n'
	var scene := _add_scene(_write("user://scene.toml", text))
	scene.transform = Transform3D(Basis(Vector3.UP, PI / 2), Vector3.UP * 7)
	var car: TrackboundVehicle3D = scene.get_node("Blue")
	car.get_node("Driver").free()
	car.throttle = 0.4
	scene.material = StandardMaterial3D.new()
	await run(8)
	check_near(car.global_position.distance_to(Vector3(-37.7, 7, 0)), 0, 0.1, "the place")


func test_what_was_imported_runs_with_no_file() -> void:
	for name: String in ["coaster", "village", "skate-park", "proving-ground"]:
		await start_again()
		var scene := _add_scene(name)
		var copy := TrackboundScene3D.new()
		copy.file = "res://gone.toml"
		copy.imported = scene.imported
		var count := scene.get_child_count()
		scene.free()
		add(copy)
		await run(1)
		check(count > 0 and copy.get_child_count() == count, "%s should be whole" % name)


func test_a_vehicle_file_is_read() -> void:
	var path := _write("user://truck.toml", 'preset = "semi"\nmass = 9000\n')
	var settings := TrackboundSettings.from_file(path)
	check(settings.mass == 9000 and settings.get_value("trailers.0.mass") > 0, "it should be whole")


func test_a_bad_file_names_its_line() -> void:
	var scene := _add_scene(_write("user://bad.toml", "[[track]]\nwidht = 3\n"))
	expect_error("bad.toml, line 2")
	check(scene.get_error().contains("widht"), "the node should keep the error")
	_add_scene("user://missing.gpx")
	expect_error("missing.gpx")
	var damaged := TrackboundScene3D.new()
	damaged.imported = "{"
	add(damaged)
	expect_error("damaged")
	check(TrackboundSettings.from_file("user://bad.toml") == null, "there should be no settings")
	expect_error("bad.toml")


func test_bad_settings_are_named_and_the_car_drives_on() -> void:
	add_floor()
	var car := add_car()
	car.throttle = 0.5
	await tick(2)
	check(not car.settings.set_value("engine.powr", 1), "an unknown key should be refused")
	expect_error("power")
	car.settings.mass = NAN
	expect_error("mass")
	var endless := []
	endless.append(endless)
	car.settings.gears_ratios = endless
	endless.clear()
	expect_error("too deeply")
	car.settings.mass = -1
	await tick(2)
	expect_error("mass")
	car.settings = null
	car.preset = "tank"
	await tick(2)
	expect_error("tank")
	car.start_boost(-1)
	await tick(2)
	expect_error("seconds")
	car.place_on_track(car, 0)
	await tick(2)
	expect_error("no track")
	var refusals := listen(car.refused)
	car.steer = NAN
	await run(1)
	check(["controls"] in refusals and car.get_speed() > 4, "the car should drive on")


func test_a_bad_track_is_named_and_the_last_good_one_stays() -> void:
	var track := add_track([Vector3.BACK * 50, Vector3.FORWARD * 100])
	var car := add_car()
	var zone := TrackboundZone3D.new()
	zone.name = "Ice"
	track.add_child(zone)
	var cases := [
		[track, "width", -3.0, "width"],
		[track, "width", NAN, "width"],
		[track, "kind", "canal", "canal"],
		[track, "keys", {"strps": 1}, "strps"],
		[track, "keys", {"strips": [{"kind": self}]}, "strips"],
		[zone, "from", 1e9, "Ice.from"],
		[zone, "magnet", "maybe", "Ice.magnet"],
		[track.curve, "point_0/position", Vector3.ONE * 1e9, "curve"],
		[track.curve, "point_0/position", Vector3.FORWARD * 100, "two points"],
	]
	for case: Array in cases:
		await tick(2)
		var node: Object = case[0]
		var good: Variant = node.get(case[1])
		node.set(case[1], case[2])
		await tick(3)
		expect_error(case[3])
		check_near(car.position.y, 0, 0.001, "the car's height")
		node.set(case[1], good)
