## Times whole physics ticks of cars beside Godot's own VehicleBody3D, with 12 cars and with 100.
##
## Both drive the same hilly circuit by the same driver in GDScript, with a node for each wheel,
## and can hit each other. VehicleBody3D drives on the road's mesh. Trackbound drives on the road,
## and on that same mesh. Only one kind of car is in the tree at a time, and the kinds take turns.
extends SceneTree

enum Kind { GODOT, ROAD, MESH }

const NAMES: Array[String] = ["VehicleBody3D", "Trackbound on the road", "Trackbound on the mesh"]
const ROUNDS := 9
const WARM_UP_TICKS := 400
const TIMED_TICKS := 600
## The driver keeps to this speed, in m/s.
const SPEED := 22.0
## The driver aims this many metres ahead. Its line has a point for each metre.
const LOOK_AHEAD := 14.0
const HUBS: Array[Vector3] = [
	Vector3(-0.8, 0.35, -1.3),
	Vector3(0.8, 0.35, -1.3),
	Vector3(-0.8, 0.35, 1.3),
	Vector3(0.8, 0.35, 1.3),
]

var _road: TrackboundTrack3D
var _mesh: ConcavePolygonShape3D
var _line := PackedVector3Array()


func _initialize() -> void:
	await physics_frame
	_draw_road()
	var engine: String = ProjectSettings.get_setting("physics/3d/physics_engine")
	var sizes := [engine, _line.size(), _mesh.get_faces().size() / 3.0, ROUNDS]
	print("%s: a circuit of %d m and %d triangles. Medians and ranges of %d rounds." % sizes)
	for count: int in [12, 100]:
		var times := [[], [], []]
		for turn in ROUNDS:
			for kind: Kind in Kind.values():
				times[kind].append(await _time(kind, count))
		for kind: Kind in Kind.values():
			var ratios := range(ROUNDS).map(
				func(turn: int) -> float: return times[Kind.GODOT][turn] / times[kind][turn]
			)
			var figures := [count, NAMES[kind], _spread(times[kind]), _spread(ratios)]
			print("%d cars, %s: %s µs a car, %s times as fast" % figures)
	_road.free()
	quit()


func _spread(values: Array) -> String:
	var sorted := values.duplicate()
	sorted.sort()
	return "%.2f (%.2f to %.2f)" % [sorted[sorted.size() >> 1], sorted[0], sorted[-1]]


func _draw_road() -> void:
	const POINTS := 24
	var points: Array[Vector3] = []
	for index in POINTS:
		var angle := TAU * index / POINTS
		var radius := 440 + 50 * cos(3 * angle)
		points.append(Vector3(radius * cos(angle), 8 * sin(4 * angle), radius * sin(angle)))
	_road = TrackboundTrack3D.new()
	_road.width = 14
	_road.barrier_height = 0
	_road.default_look = false
	_road.curve = Curve3D.new()
	for index in POINTS:
		var handle := (points[(index + 1) % POINTS] - points[index - 1]) / 6
		_road.curve.add_point(points[index], -handle, handle)
	_road.curve.closed = true
	root.add_child(_road)
	_mesh = _road.find_children("*", "CollisionShape3D", true, false)[0].shape
	for metre in int(_road.get_length()):
		_line.append(_road.sample_surface(metre).origin)
	root.remove_child(_road)


## Gives the microseconds that a car takes in a tick.
func _time(kind: Kind, count: int) -> float:
	var level := Node3D.new()
	level.add_child(_road if kind == Kind.ROAD else _with_shape(StaticBody3D.new(), _mesh))
	var cars: Array[RigidBody3D] = []
	var aims := PackedInt32Array()
	for index in count:
		var distance := float(index) * _line.size() / count
		cars.append(_make_godot_car() if kind == Kind.GODOT else _make_trackbound_car())
		cars[index].transform = _road.sample_surface(distance, 0, 0.1)
		aims.append(int(distance))
		level.add_child(cars[index])
	root.add_child(level)

	var start := 0
	for tick in WARM_UP_TICKS + TIMED_TICKS:
		if tick == WARM_UP_TICKS:
			start = Time.get_ticks_usec()
		await physics_frame
		_drive(cars, aims, kind)
	var time := float(Time.get_ticks_usec() - start) / TIMED_TICKS / count

	for index in count:
		var gap := cars[index].position.distance_to(_line[aims[index] % _line.size()])
		if gap > 2 * LOOK_AHEAD or cars[index].linear_velocity.length() < SPEED / 2:
			push_error("%s: a car has stopped or has left the road" % NAMES[kind])
			quit(1)
	if kind == Kind.ROAD:
		level.remove_child(_road)
	level.free()
	return time


func _drive(cars: Array[RigidBody3D], aims: PackedInt32Array, kind: Kind) -> void:
	for index in cars.size():
		var car := cars[index]
		var pose := car.transform
		var to_aim := _line[aims[index] % _line.size()] - pose.origin
		while to_aim.length() < LOOK_AHEAD:
			aims[index] += 1
			to_aim = _line[aims[index] % _line.size()] - pose.origin
		var steer := 2 * to_aim.normalized().dot(pose.basis.x)
		var throttle := clampf(0.3 * (SPEED - car.linear_velocity.length()), 0, 1)
		if kind == Kind.GODOT:
			(car as VehicleBody3D).steering = -0.2 * steer
			(car as VehicleBody3D).engine_force = -2500 * throttle
		else:
			(car as TrackboundVehicle3D).steer = steer
			(car as TrackboundVehicle3D).throttle = throttle


func _with_shape(body: PhysicsBody3D, shape: Shape3D, height := 0.0) -> PhysicsBody3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	holder.position.y = height
	body.add_child(holder)
	return body


func _with_hull(car: RigidBody3D) -> RigidBody3D:
	var hull := BoxShape3D.new()
	hull.size = Vector3(1.8, 0.6, 3.6)
	return _with_shape(car, hull, 0.6)


func _make_godot_car() -> RigidBody3D:
	var car := _with_hull(VehicleBody3D.new())
	car.mass = 1200
	car.center_of_mass_mode = RigidBody3D.CENTER_OF_MASS_MODE_CUSTOM
	car.center_of_mass = Vector3.UP * 0.35
	for hub in HUBS:
		var wheel := VehicleWheel3D.new()
		wheel.position = hub + Vector3.UP * 0.15
		wheel.wheel_radius = 0.35
		wheel.wheel_rest_length = 0.2
		wheel.suspension_stiffness = 40
		wheel.suspension_max_force = 1e5
		wheel.use_as_steering = hub.z < 0
		wheel.use_as_traction = hub.z > 0
		car.add_child(wheel)
	return car


func _make_trackbound_car() -> RigidBody3D:
	var car: TrackboundVehicle3D = _with_hull(TrackboundVehicle3D.new())
	car.default_look = false
	for hub in HUBS:
		var wheel := TrackboundWheel3D.new()
		wheel.position = hub
		car.add_child(wheel)
	return car
