## A vehicle that the player drives.
extends TrackboundVehicle3D


func _physics_process(_delta: float) -> void:
	throttle = Input.get_axis("reverse", "accelerate")
	steer = Input.get_axis("steer_left", "steer_right")
	strafe = Input.get_axis("strafe_left", "strafe_right")
	handbrake = Input.get_action_strength("handbrake")
	boost = Input.get_action_strength("boost")
	jump = Input.is_action_pressed("jump")
	if Input.is_action_just_pressed("respawn"):
		respawn()
