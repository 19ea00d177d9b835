## Runs each test of each suite in a world of its own. An argument after `--` picks those whose
## names have it. A test fails if Godot logs an error or a warning that it did not expect.
extends SceneTree

const Suite := preload("suite.gd")


## Keeps what Godot logs.
class ErrorLog:
	extends Logger

	var messages: Array[String] = []

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		_error_type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		# Jolt warns of its own threads at times, when ticks follow each other with no pause.
		if not code.begins_with("Jolt Physics job system"):
			messages.append(code + " " + rationale)


var _errors := ErrorLog.new()


func _initialize() -> void:
	OS.add_logger(_errors)
	var only := "".join(OS.get_cmdline_user_args())
	var count := 0
	var failed: Array[String] = []
	for file in ResourceLoader.list_directory("res://suites"):
		var script: GDScript = load("res://suites/" + file)
		if not script.can_instantiate():
			failed.append(file)
		for method in script.get_script_method_list():
			var test: String = method.name
			if test.begins_with("test_") and (only.is_empty() or test.contains(only)):
				count += 1
				if not await _passes(script, test):
					failed.append(test)
	print("%d tests, and these failed: %s" % [count, failed])
	OS.remove_logger(_errors)
	quit(0 if count > 0 and failed.is_empty() else 1)


func _passes(script: GDScript, test: String) -> bool:
	print("# ", test)
	await physics_frame
	_errors.messages.clear()
	var suite: Suite = script.new()
	suite.errors = _errors.messages
	suite.own_world_3d = true
	root.add_child(suite)
	await suite.call(test)
	var failures := suite.failures
	suite.free()
	paused = false
	physics_interpolation = false
	Engine.time_scale = 1.0
	Engine.physics_ticks_per_second = 60
	await process_frame
	await physics_frame
	for failure: String in failures + _errors.messages:
		print("FAILED: ", failure)
	return failures.is_empty() and _errors.messages.is_empty()
