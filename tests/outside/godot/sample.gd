## Prints where the engine has each baked point of each curve, and which way is up there.
##
## It runs in Godot 3 and Godot 4, so it calls by name whatever the two spell differently.
## TRACKBOUND_FILES lists the scenes and resources, with a comma between each and the next.
## The test `godot` of trackbound-io starts it, and compares what it prints with the built tracks.
extends SceneTree

var is_godot_4: bool = Engine.get_version_info()["major"] >= 4


## Godot 4 calls this once the tree is running. True ends the program.
func _process(_delta: float) -> bool:
	for file in OS.get_environment("TRACKBOUND_FILES").split(","):
		print_file(file)
	return true


## This is the same callback in Godot 3.
func _idle(delta: float) -> bool:
	quit()
	return _process(delta)


func print_file(file: String) -> void:
	var resource: Resource = load("res://" + file)
	if resource == null:
		return
	var scene: Node
	if resource is PackedScene:
		scene = resource.call("instantiate" if is_godot_4 else "instance")
	else:
		scene = ClassDB.call("instantiate" if is_godot_4 else "instance", path_class())
		scene.name = file.get_file().get_basename()
		scene.set("curve", resource)
	print("FILE,", file)
	root.add_child(scene)
	print_paths(scene)
	scene.free()


func path_class() -> String:
	return "Path3D" if is_godot_4 else "Path"


func print_paths(node: Node) -> void:
	if node.is_class(path_class()) and node.get("curve") != null:
		print_curve(node, node.get("curve"))
	for child in node.get_children():
		print_paths(child)


func print_curve(path: Node, curve: Curve3D) -> void:
	if curve.get_point_count() < 2:
		return
	print("CURVE,", path.name)
	var basis: Basis = path.get("global_transform").basis
	var points: Array = Array(curve.get_baked_points())
	var offset: float = 0.0
	for index in range(points.size()):
		if index > 0:
			var step: float = points[index].distance_to(points[index - 1])
			# The engine adds its steps in single precision, as a vector does.
			offset = Vector3(offset + step, 0, 0).x if is_godot_4 else index * curve.bake_interval
		var at: Vector3 = path.call("to_global", points[index])
		var up: Vector3 = (basis * up_at(curve, offset)).normalized()
		print("%.4f,%.4f,%.4f,%.4f,%.4f,%.4f" % [at.x, at.y, at.z, up.x, up.y, up.z])


## The tilted up at an offset along the baked line, in the curve's own space.
func up_at(curve: Curve3D, offset: float) -> Vector3:
	if is_godot_4:
		return curve.call("sample_baked_with_rotation", offset, false, true).basis.y
	return curve.call("interpolate_baked_up_vector", offset, true)
