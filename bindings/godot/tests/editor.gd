## Edits a track in Godot's own editor, by the mouse. Run it with `--editor`.
extends SceneTree

const SCENE := "res://edited.tscn"
## The editor is given this many frames for each thing that it does by itself.
const MOST_FRAMES := 3000
## The head of the editor's arrow is this many pixels from what it moves.
const ARROW_PIXELS := 120.0

var _failures: Array[String] = []
var _track: TrackboundTrack3D


func _initialize() -> void:
	await _wait_for(func() -> bool: return Engine.get_process_frames() > 30, "starting")
	var files := EditorInterface.get_resource_filesystem()
	await _wait_for(func() -> bool: return not files.is_scanning(), "the scan")
	root.size = Vector2i(1600, 900)
	_save_scene()
	EditorInterface.open_scene_from_path(SCENE)
	EditorInterface.set_main_screen_editor("3D")
	await _pass_frames()
	_track = edited_scene_root.get_node("Road")
	EditorInterface.edit_node(_track)
	EditorInterface.get_selection().add_node(_track)
	await _pass_frames()

	await _test_the_handles()
	await _test_the_faults()
	_test_the_saved_scene()
	await _test_the_help()
	for failure in _failures:
		print("FAILED: ", failure)
	quit(0 if _failures.is_empty() else 1)


func _check(is_right: bool, what: String) -> void:
	if not is_right:
		_failures.append(what)


func _pass_frames() -> void:
	for frame in 12:
		await process_frame


func _wait_for(condition: Callable, what: String) -> void:
	for frame in MOST_FRAMES:
		await process_frame
		if condition.call():
			return
	_failures.append("the editor never got to the end of " + what)


## Saves a road that is small enough for the editor's first view, with a car on it.
func _save_scene() -> void:
	var scene := Node3D.new()
	scene.name = "Level"
	var road := TrackboundTrack3D.new()
	road.name = "Road"
	road.width = 2
	road.barrier_height = 0
	road.spline = true
	road.curve = Curve3D.new()
	# The editor's own handles are at the node's origin, so that is out of the way.
	road.position.z = 60
	for z: float in [0, -60, -120]:
		road.curve.add_point(Vector3(0, 0, z))
	for node: Node in [road, TrackboundVehicle3D.new()]:
		scene.add_child(node)
		node.owner = scene
	scene.get_child(1).position.z = -20
	var packed := PackedScene.new()
	packed.pack(scene)
	ResourceSaver.save(packed, SCENE)
	scene.free()


## Drags the mouse in the 3D view, from where one point is drawn to where another is.
func _drag(from: Vector3, to: Vector3) -> void:
	var view := EditorInterface.get_editor_viewport_3d()
	var corner: Vector2 = view.get_parent().global_position
	var start := corner + view.get_camera_3d().unproject_position(from)
	var end := corner + view.get_camera_3d().unproject_position(to)
	var motion := InputEventMouseMotion.new()
	motion.position = start
	root.push_input(motion)
	_click(start, true)
	for share: float in [0.5, 1.0]:
		motion = InputEventMouseMotion.new()
		motion.position = start.lerp(end, share)
		motion.button_mask = MOUSE_BUTTON_MASK_LEFT
		root.push_input(motion)
		await _pass_frames()
	_click(end, false)
	await _pass_frames()


func _click(position: Vector2, is_pressed: bool) -> void:
	var click := InputEventMouseButton.new()
	click.position = position
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = is_pressed
	root.push_input(click)


func _undo() -> void:
	var manager := EditorInterface.get_editor_undo_redo()
	manager.get_history_undo_redo(manager.get_object_history_id(_track)).undo()
	await _pass_frames()


## Gives the size of the mesh that the editor draws.
func _drawn_size() -> Vector3:
	return _track.find_children("*", "MeshInstance3D", true, false)[0].get_aabb().size


func _test_the_handles() -> void:
	await _drag(Vector3.RIGHT, Vector3.RIGHT * 1.5)
	_check(is_equal_approx(_track.get_width_at(60), 3), "a drag should widen the road")
	_check(is_equal_approx(_track.get_width_at(0), 2), "it should leave the other points")
	_check(absf(_drawn_size().x - 3) < 0.05, "the mesh should follow")
	_track.curve.add_point(Vector3(0, 0, -30), Vector3.ZERO, Vector3.ZERO, 1)
	_check(_track.point_widths[2] == 3, "a width should stay with its point")
	_track.curve.remove_point(1)
	var points := range(3).map(_track.curve.get_point_position)
	_track.curve.clear_points()
	points.map(_track.curve.add_point)
	_check(_track.point_widths[1] == 3, "a width should come back with its point")
	await _undo()
	_check(absf(_drawn_size().x - 2) < 0.05, "an undo should take the width back")

	await _drag(Vector3.LEFT * 2.5, Vector3(-2.5, 0.5, 0))
	_check(absf(_track.curve.get_point_tilt(1) - atan(0.2)) < 0.01, "a drag should bank the road")
	await _undo()
	_check(_track.curve.get_point_tilt(1) == 0, "an undo should take the bank back")

	# A click chooses one of the path's own points, and the editor's arrow then lifts it.
	await _drag(Vector3.ZERO, Vector3.ZERO)
	var view := EditorInterface.get_editor_viewport_3d().get_camera_3d()
	var metres_per_pixel := (
		1.0
		/ view.unproject_position(Vector3.ZERO).distance_to(view.unproject_position(view.basis.x))
	)
	var arrow := Vector3.UP * ARROW_PIXELS * metres_per_pixel
	await _drag(arrow, arrow + Vector3.UP * 0.5)
	var lift := _track.curve.get_point_position(1).y
	_check(lift > 0.4, "a drag should lift a point")
	_check(absf(_drawn_size().y - lift) < 0.05, "the mesh should follow a point that is dragged")
	await _undo()


## Gives the tooltips of the warnings in the scene dock.
func _warnings() -> String:
	var text := ""
	for dock in root.find_children("*", "SceneTreeEditor", true, false):
		var tree: Tree = dock.find_children("*", "Tree", false, false)[0]
		var item := tree.get_root()
		while item:
			for button in item.get_button_count(0):
				text += item.get_button_tooltip_text(0, button)
			item = item.get_next_in_tree()
	return text


func _test_the_faults() -> void:
	_check(not _warnings().contains("warning"), "a new track and car should have no warning")
	_track.spline = false
	_track.keys = {"corner_radius": 0}
	_track.curve.set_point_position(2, Vector3(40, 0, -100))
	await _wait_for(func() -> bool: return _warnings().contains("At 60 m"), "a check")
	_track.width = -1
	await _wait_for(func() -> bool: return _warnings().contains("width"), "showing an error")
	_track.width = 2


func _test_the_saved_scene() -> void:
	EditorInterface.save_scene_as(SCENE, false)
	var text := FileAccess.get_file_as_string(SCENE)
	_check(
		text.count("[node") == 3 and text.length() < 1500, "only the user's nodes should be saved"
	)


func _test_the_help() -> void:
	var editor := EditorInterface.get_script_editor()
	var pages := {"TrackboundSettings": "0 to 80 degrees", "TrackboundVehicle3D": "drift button"}
	for page: String in pages:
		editor.goto_help("class_name:" + page)
		var has_text := func(label: RichTextLabel) -> bool:
			return label.get_parsed_text().contains(pages[page])
		var labels := editor.find_children.bind("*", "RichTextLabel", true, false)
		await _wait_for(func() -> bool: return labels.call().any(has_text), "the help of " + page)
