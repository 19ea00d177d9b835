## What the tests share. A suite is a viewport, so that each test has a physics space of its own.
extends SubViewport

const TICK_RATES: Array[int] = [30, 60, 120, 240]
## This is the gravity of a new project, in m/s².
const GRAVITY := 9.8
## The preset `grip` has this mass, in kg.
const MASS := 1200.0
## These changes take away a vehicle's drag, rolling friction and engine braking.
const LOSSLESS := {"drag_area": 0, "tyres.rolling_friction": 0, "engine.braking": 0}

var failures: Array[String] = []
## These are the errors that Godot has logged, and that no test has yet expected.
var errors: Array[String]


func check(is_right: bool, what: String) -> void:
	if not is_right:
		failures.append(what)


func check_near(found: float, wanted: float, limit: float, what: String) -> void:
	var rate := Engine.physics_ticks_per_second
	var text := "%s is %s at %d Hz, and should be %s within %s" % [what, found, rate, wanted, limit]
	check(absf(found - wanted) <= limit, text)


## Checks that one error has been logged, and that it has some text.
func expect_error(text: String) -> void:
	check(errors.size() == 1 and errors[0].contains(text), "%s should say %s" % [errors, text])
	errors.clear()


func run(seconds: float) -> void:
	await tick(roundi(seconds * Engine.physics_ticks_per_second))


func tick(count := 1) -> void:
	for index in count:
		await get_tree().physics_frame


## Frees all that the test has added, and changes the tick rate.
func start_again(rate := 60) -> void:
	for child in get_children():
		child.free()
	Engine.physics_ticks_per_second = rate
	await get_tree().process_frame
	await tick()


func add(node: Node3D, position := Vector3.ZERO, parent: Node = self) -> Node3D:
	node.position = position
	parent.add_child(node)
	return node


func add_car(position := Vector3.ZERO, changes := {}, preset := "grip") -> TrackboundVehicle3D:
	var car := TrackboundVehicle3D.new()
	car.settings = TrackboundSettings.new()
	car.settings.preset = preset
	car.settings.changes = changes
	return add(car, position)


func add_body(body: CollisionObject3D, shape: Shape3D, position := Vector3.ZERO) -> Node3D:
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	return add(body, position)


func box(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


## Adds a static slab whose top is at a height of 0.
func add_floor() -> StaticBody3D:
	return add_body(StaticBody3D.new(), box(Vector3(1000, 2, 1000)), Vector3.DOWN)


func add_track(points: Array[Vector3], kind := "road") -> TrackboundTrack3D:
	var track := TrackboundTrack3D.new()
	track.kind = kind
	track.curve = Curve3D.new()
	for point in points:
		track.curve.add_point(point)
	return add(track)


## Adds a circle about the origin, which starts at a point and reaches another after a quarter turn.
func add_circle(start: Vector3, quarter: Vector3) -> TrackboundTrack3D:
	const POINTS := 16
	var track := add_track([])
	var handle := 4.0 / 3.0 * tan(TAU / POINTS / 4.0)
	for index in POINTS:
		var angle := TAU * index / POINTS
		var along := (quarter * cos(angle) - start * sin(angle)) * handle
		track.curve.add_point(start * cos(angle) + quarter * sin(angle), -along, along)
	track.curve.closed = true
	return track


## Gives a list that gets the arguments of each emission of a signal.
func listen(source: Signal) -> Array:
	var heard := []
	source.connect(func(...arguments: Array) -> void: heard.append(arguments))
	return heard
