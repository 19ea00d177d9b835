## Plays each scene of the demo by its own input actions, and quits with 1 if nothing moves.
## The script `check` makes it an autoload of a copy of the demo, and exports that.
extends Node

## Each demo's subject must go this many metres from where it was in its first second.
const LEAST_DISTANCE := 25.0
const MOST_TICKS := 2400


func _ready() -> void:
	_check_import()
	Input.action_press("accelerate")
	var played: Array[String] = []
	while true:
		for tick in 60:
			await get_tree().physics_frame
		var scene := get_tree().current_scene
		if scene.scene_file_path in played:
			break
		played.append(scene.scene_file_path)
		if not await _moves(scene):
			push_error("nothing has moved in " + scene.scene_file_path)
			get_tree().quit(1)
		var next := InputEventAction.new()
		next.action = "next_demo"
		next.pressed = true
		Input.parse_input_event(next)
	print("played ", played)
	get_tree().quit(0 if played.size() == 5 else 1)


## The scene was saved with an old import, and the game has been exported without its file.
func _check_import() -> void:
	var saved: PackedScene = load("res://stale/stale.tscn")
	var scene := saved.instantiate()
	add_child(scene)
	if not scene.has_node("Newer"):
		push_error("the scene should be that of its file as it now is")
		get_tree().quit(1)
	scene.free()


func _moves(scene: Node) -> bool:
	var subject: Node3D = scene.get_node("Hud").get("subject")
	var start := subject.global_position
	for tick in MOST_TICKS:
		await get_tree().physics_frame
		if tick % 80 == 20 and subject is CharacterBody3D:
			Input.action_press("jump")
		else:
			Input.action_release("jump")
		var moved := subject.global_position - start
		if Vector2(moved.x, moved.z).length() > LEAST_DISTANCE:
			return true
	return false
