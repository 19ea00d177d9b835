## Runs the scenes that every host must pass. An argument after `--` picks those whose names
## have it. With a minus sign before it, it leaves those out.
extends SceneTree


func _initialize() -> void:
	var runner: Node = ClassDB.instantiate("TrackboundConformance")
	runner.set("only", "".join(OS.get_cmdline_user_args()))
	root.add_child(runner)
