## The manual's scripts run. The script `check` writes them to the folder `manual`, in order.
extends "../suite.gd"


func _add_scripted(node: Node3D, number: int) -> Node3D:
	node.set_script(load("res://manual/%d.gd" % number))
	return add(node)


func test_the_manual_has_no_other_script() -> void:
	check(ResourceLoader.list_directory("res://manual").size() == 3, "each should have a test")


func test_the_first_script_drives_a_car_by_the_keys() -> void:
	add_floor()
	var car := _add_scripted(TrackboundVehicle3D.new(), 1)
	for action: String in ["ui_up", "ui_right"]:
		Input.action_press(action)
		await run(1.5)
		Input.action_release(action)
	check(car.position.z < -15 and car.position.x > 3, "the car should drive and turn right")


func test_the_second_script_runs_a_race() -> void:
	var level := _add_scripted(Node3D.new(), 2)
	var ends := listen(level.get_child(-1).finished)
	await run(45)
	check(ends.size() == 1, "the race should end")


func test_the_third_script_grinds() -> void:
	add_track([Vector3(0, -1, 5), Vector3(0, -9, -50)], "rail")
	var skater := CharacterBody3D.new()
	var grinder: TrackboundGrinder3D = add(TrackboundGrinder3D.new(), Vector3.ZERO, skater)
	grinder.name = "Grinder"
	_add_scripted(skater, 3)
	await run(3)
	check(grinder.is_grinding() and skater.position.z < -2, "the character should slide down")
