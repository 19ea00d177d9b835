## A character that runs and jumps by itself, and leaves the rails to its grinder.
extends CharacterBody3D

## The character runs at up to this speed, in m/s.
const RUN_SPEED := 11.0
## The character gains or loses this many m/s in a second on the ground.
const ACCELERATION := 14.0
## A jump leaves the ground at this speed, in m/s.
const JUMP_SPEED := 6.0
## Full steering turns the character by this many radians in a second.
const TURN_RATE := 2.2
## A character that has left a rail stands upright again at this rate, in 1/s.
const RIGHTING_RATE := 8.0

@onready var _grinder: TrackboundGrinder3D = $Grinder
@onready var _sparks: CPUParticles3D = $Sparks
@onready var _start := transform


func _physics_process(delta: float) -> void:
	_grinder.throttle = Input.get_axis("reverse", "accelerate")
	_grinder.steer = Input.get_axis("steer_left", "steer_right")
	_grinder.strafe = Input.get_axis("strafe_left", "strafe_right")
	_grinder.jump = Input.is_action_pressed("jump")
	if Input.is_action_just_pressed("respawn"):
		_respawn()
	elif not _grinder.move_and_grind():
		_run(delta)
	_sparks.emitting = _grinder.is_grinding()


func _run(delta: float) -> void:
	var upright := Quaternion(basis.y, Vector3.UP) * quaternion
	quaternion = quaternion.slerp(upright, minf(RIGHTING_RATE * delta, 1.0))
	rotate_y(-_grinder.steer * TURN_RATE * delta)
	if is_on_floor():
		velocity = velocity.move_toward(
			-basis.z * _grinder.throttle * RUN_SPEED, ACCELERATION * delta
		)
		if Input.is_action_just_pressed("jump"):
			velocity.y = JUMP_SPEED
	velocity += get_gravity() * delta
	move_and_slide()


func _respawn() -> void:
	_grinder.release()
	transform = _start
	velocity = Vector3.ZERO
	reset_physics_interpolation()
