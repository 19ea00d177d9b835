## Tracks, zones, races, trains, grinders and cameras.
extends "../suite.gd"


func _add_ring(radius := 60.0) -> TrackboundTrack3D:
	return add_circle(Vector3.LEFT * radius, Vector3.FORWARD * radius)


func _add_skater(position: Vector3, velocity: Vector3) -> TrackboundGrinder3D:
	var skater: CharacterBody3D = add_body(CharacterBody3D.new(), CapsuleShape3D.new(), position)
	skater.get_child(0).position.y = 1
	skater.velocity = velocity
	var grinder := TrackboundGrinder3D.new()
	grinder.settings = TrackboundGrindSettings.new()
	grinder.settings.friction = 0
	grinder.settings.drag = 0
	return add(grinder, Vector3.ZERO, skater)


func _skate(grinder: TrackboundGrinder3D, seconds: float) -> void:
	var skater: CharacterBody3D = grinder.get_parent()
	for index in roundi(seconds * Engine.physics_ticks_per_second):
		await tick()
		if not grinder.move_and_grind():
			skater.velocity += skater.get_gravity() * get_physics_process_delta_time()
			skater.move_and_slide()


func test_a_track_follows_its_curve_through_its_transform() -> void:
	var track := _add_ring()
	check_near(track.get_length(), TAU * 60, 0.01, "the length")
	track.transform = Transform3D(Basis(Vector3.UP, PI / 2).scaled(Vector3.ONE * 2), Vector3.UP * 5)
	await tick(2)
	check_near(track.get_length(), TAU * 120, 0.02, "the scaled length")
	var point := track.sample_surface(TAU * 30, 2, 1).origin
	check_near(point.distance_to(Vector3(-118, 6, 0)), 0, 0.01, "the error in a point")
	check_near(track.project(point).distance_to(Vector3(2, 1, TAU * 30)), 0, 0.01, "its place")
	var car := add_car()
	car.place_on_track(track, TAU * 30, 2)
	await run(1)
	check_near(car.position.distance_to(Vector3(-118, 5, 0)), 0, 0.02, "the car's place")
	check(car.get_track() == track, "the car should name its track")


func test_a_spline_needs_no_handles() -> void:
	var track := _add_ring()
	for index in track.curve.point_count:
		track.curve.set_point_in(index, Vector3.ZERO)
		track.curve.set_point_out(index, Vector3.ZERO)
	track.curve.set_point_tilt(8, 0.3)
	track.spline = true
	check_near(track.get_length(), TAU * 60, 0.05, "the length")
	check_near(track.sample_surface(PI * 60).basis.x.y, -sin(0.3), 0.002, "the right edge")


func test_each_point_has_its_own_width_and_bank() -> void:
	var track := _add_ring()
	track.point_widths = [0, 0, 0, 0, 20]
	track.curve.set_point_tilt(8, 0.3)
	var quarter := track.get_length() / 4
	check_near(track.get_width_at(0), 12, 0.001, "the usual width")
	check_near(track.get_width_at(quarter), 20, 0.001, "a point's own width")
	check_near(track.sample_surface(2 * quarter).basis.x.y, -sin(0.3), 0.002, "the right edge")


func test_a_track_that_is_not_kept_level_matches_godots_own_up() -> void:
	var track := _add_ring()
	track.curve.set_point_position(3, track.curve.get_point_position(3) + Vector3.UP * 9)
	track.curve.set_point_out(3, track.curve.get_point_out(3) + Vector3.UP * 3)
	track.curve.set_point_in(3, -track.curve.get_point_out(3))
	check_near(track.sample_surface(100).basis.x.y, 0, 0.001, "the slope across a level road")
	track.keep_level = false
	for distance in range(0, 360, 20):
		var surface := track.sample_surface(distance)
		var offset := track.curve.get_closest_offset(surface.origin)
		var up := track.curve.sample_baked_up_vector(offset, true)
		check_near(surface.basis.y.angle_to(up), 0, deg_to_rad(1), "the angle to Godot's up")


func test_a_car_keeps_its_speed_round_a_magnetic_loop() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		var track := add_circle(Vector3.DOWN * 20, Vector3.FORWARD * 20)
		track.magnet = true
		var car := add_car(Vector3.ZERO, LOSSLESS)
		car.place_on_track(track, 0, 0, 40)
		var laps := listen(car.lap_completed)
		await run(4)
		check_near(car.linear_velocity.length(), 40, 0.01, "the speed")
		check(laps.size() == 1 and car.get_support() == "magnet", "the car should have gone round")


func test_a_road_may_be_reshaped_under_a_car_and_holds_a_crate() -> void:
	var track := add_track([Vector3.BACK * 50, Vector3.FORWARD * 100])
	var car := add_car()
	var crate := add_body(RigidBody3D.new(), box(Vector3.ONE), Vector3(0, 1, -20))
	await run(1)
	check_near(crate.position.y, 0.5, 0.03, "the crate's height")
	for index in 2:
		track.curve.set_point_position(index, track.curve.get_point_position(index) + Vector3.UP)
	await run(1)
	check_near(car.position.y, 1, 0.002, "the car's height")


func test_a_zone_boosts_a_car_and_both_tell_of_it() -> void:
	var track := add_track([Vector3.ZERO, Vector3.FORWARD * 300])
	var zone := TrackboundZone3D.new()
	zone.from = 30
	zone.to = 50
	zone.boost = 10
	track.add_child(zone)
	var car := add_car(Vector3.ZERO, LOSSLESS)
	car.place_on_track(track, 10, 0, 20)
	var entries := listen(zone.vehicle_entered)
	var exits := listen(car.zone_exited)
	await run(3)
	check_near(car.get_speed(), sqrt(20 * 20 + 2 * 10 * 20), 0.2, "the speed")
	check(entries == [[car]] and exits == [[zone]], "each should name the other")


func test_a_race_counts_down_and_the_better_driver_wins() -> void:
	_add_ring()
	var cars: Array[TrackboundVehicle3D] = []
	for skill: float in [0.0, 1.0]:
		var driver := TrackboundDriver.new()
		driver.skill = skill
		driver.aggression = skill
		cars.append(add_car())
		cars[-1].add_child(driver)
	var race: TrackboundRace3D = add(TrackboundRace3D.new())
	race.laps = 3
	var starts := listen(race.started)
	var laps := listen(race.lap_completed)
	var finishers := listen(race.vehicle_finished)
	var ends := listen(race.finished)
	await run(2)
	check_near(race.get_countdown_left(), 1, 0.05, "the countdown")
	check(starts.is_empty() and cars[0].get_speed() < 0.01, "the cars should be held")
	await run(70)
	var counts := [starts.size(), finishers.size(), ends.size(), laps.size()]
	check(counts == [1, 2, 1, 6], "the starts, finishers, ends and laps are %s" % [counts])
	check(finishers[0][0] == cars[1] and race.get_standings()[0] == cars[1], "skill should win")


func test_a_rescue_on_the_first_lap_keeps_the_clock() -> void:
	var ring := _add_ring()
	var car := add_car()
	var race: TrackboundRace3D = add(TrackboundRace3D.new())
	race.laps = 1
	var finishes := listen(race.vehicle_finished)
	await run(8)
	car.place_on_track(ring, car.get_distance())
	car.add_child(TrackboundDriver.new())
	await run(1)
	check_near(race.get_race_time(), 6, 0.05, "the race's time")
	check_near(car.get_lap_time(), race.get_race_time(), 0.001, "the lap's time")
	check(car.get_finish_time() == 0, "the car should not have finished")
	await run(30)
	check(finishes.size() == 1 and finishes[0][1] == car.get_finish_time(), "the car should finish")


func test_ground_beside_a_guide_slows_a_kart_that_is_not_boosting() -> void:
	add_floor()
	add_track([Vector3(30, 0, 0), Vector3(30, 0, -400)], "guide")
	var kart := add_car(Vector3.ZERO, {}, "kart")
	kart.throttle = 1
	await run(6)
	var top_speed := kart.get_speed()
	kart.set_scales(1, 1, 1, 1, 0.5)
	await run(3)
	check_near(kart.get_speed() / top_speed, 0.5, 0.03, "the share of the speed")
	kart.start_boost(2)
	await run(1.5)
	check(kart.get_speed() > top_speed, "a boost should ignore the grass")


func test_a_driver_laps_a_guide_on_the_games_floor_and_hands_back() -> void:
	add_floor()
	var guide := _add_ring(40)
	guide.kind = "guide"
	guide.position.y = 1
	var car := add_car()
	var driver := TrackboundDriver.new()
	car.add_child(driver)
	car.place_on_track(guide, 0)
	await run(20)
	check(car.get_laps() > 0, "the driver should lap")
	check_near(car.position.y, 0, 0.05, "the height")
	check(car.get_applied_steer() > 0 and car.steer == 0, "the driver's steering should show")
	var laps := car.get_laps()
	car.place_on_track(guide, car.get_distance())
	await tick(2)
	check(car.get_laps() == laps, "a rescue should not cost a lap")
	driver.enabled = false
	car.brake = 1
	await run(4)
	check_near(car.get_speed(), 0, 0.01, "the speed")


func test_a_lossless_train_gains_the_speed_of_its_fall() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		var track := add_track([Vector3.UP * 100, Vector3.FORWARD * 300], "coaster")
		var train := TrackboundTrain3D.new()
		train.settings = TrackboundTrainSettings.new()
		train.settings.friction = 0
		train.settings.drag = 0
		train.settings.cars = 3
		track.add_child(train)
		await tick(3)
		var height := train.position.y
		var energy := 0.5 * train.get_speed() ** 2 + GRAVITY * height
		await run(5)
		var speed := sqrt(2 * (energy - GRAVITY * train.position.y))
		check(train.position.y < height - 10 and train.get_cars().size() == 3, "it should run")
		check_near(train.get_speed(), speed, 0.001, "the speed")


func test_a_station_keeps_a_train_for_its_dwell() -> void:
	var track := _add_ring()
	track.kind = "coaster"
	var station := TrackboundRideSection3D.new()
	station.dwell = 3
	track.add_child(station)
	var train: TrackboundTrain3D = add(TrackboundTrain3D.new(), Vector3.ZERO, track)
	var dispatches := listen(train.dispatched)
	await run(2.5)
	check(dispatches.is_empty(), "the train should wait")
	await run(2.5)
	check(dispatches == [[station]] and train.get_speed() > 0.5, "it should then leave")


func test_a_character_grinds_a_rail_to_its_end() -> void:
	for rate in TICK_RATES:
		await start_again(rate)
		var rail := add_track([Vector3.UP * 2, Vector3(0, 2, -30)], "rail")
		var grinder := _add_skater(Vector3(0.1, 3, 1), Vector3.FORWARD * 10)
		var catches := listen(grinder.rail_caught)
		var releases := listen(grinder.rail_released)
		await _skate(grinder, 1.5)
		var speed := grinder.get_speed()
		check(catches.size() == 1 and catches[0][0] == rail, "the rail should be caught")
		check_near(grinder.global_position.y, 2, 0.001, "the height of the feet")
		await _skate(grinder, 2)
		check(releases == [[rail, "end"]], "it should be left at its end")
		check_near(-grinder.get_parent().velocity.z, speed, 0.001, "the speed")


func test_a_wall_across_a_rail_stops_a_character() -> void:
	add_track([Vector3.UP * 2, Vector3(0, 2, -30)], "rail")
	add_body(StaticBody3D.new(), box(Vector3(10, 10, 1)), Vector3.FORWARD * 15)
	var grinder := _add_skater(Vector3(0, 3, 1), Vector3.FORWARD * 10)
	await _skate(grinder, 3)
	check_near(grinder.global_position.z, -14, 0.05, "the place")


func test_a_camera_keeps_behind_its_car_and_in_front_of_a_wall() -> void:
	add_floor()
	var car := add_car()
	var camera: TrackboundCamera3D = add(TrackboundCamera3D.new(), Vector3.ZERO, car)
	camera.distance = 8
	await run(1)
	check_near(camera.global_position.z, 8, 0.1, "the distance behind")
	add_body(StaticBody3D.new(), box(Vector3(20, 20, 1)), Vector3.BACK * 5)
	await run(0.2)
	check_near(camera.global_position.z, 4.2, 0.1, "the distance by a wall")


func test_a_check_finds_a_kink_and_a_stall() -> void:
	var road := add_track([Vector3.ZERO, Vector3.FORWARD * 50, Vector3(40, 0, -50)])
	road.keys = {"corner_radius": 0}
	check(road.check().any(func(fault: Dictionary) -> bool: return fault.kind == "kink"), "a kink")
	check(_add_ring().check().is_empty(), "a circle should have no fault")
	var hill := add_track([Vector3.ZERO, Vector3(0, 30, -100)], "coaster")
	add(TrackboundTrain3D.new(), Vector3.ZERO, hill).start_speed = 10
	check(
		hill.check().any(func(fault: Dictionary) -> bool: return fault.kind == "stall"), "a stall"
	)
