## Shows the keys and the speed, changes the view, and goes from one demo to the next.
extends CanvasLayer

const DEMOS: Array[String] = ["kart", "magnet", "hovercraft", "grinding", "coaster"]
const KM_H_PER_M_S := 3.6

## This tells the player what to press.
@export_multiline var help := ""
## The speed that is shown is this node's.
@export var subject: Node3D
## The place that is shown is in this race, if there is one.
@export var race: TrackboundRace3D

@onready var _tabs: TabBar = $Tabs
@onready var _help: Label = $Help
@onready var _readout: Label = $Readout
@onready var _index := DEMOS.find(owner.scene_file_path.get_file().get_basename())


func _ready() -> void:
	_help.text = help + "\nC: view    Tab: next demo"
	for demo in DEMOS:
		_tabs.add_tab(demo.capitalize())
	_tabs.current_tab = _index
	_tabs.tab_changed.connect(_open)


func _process(_delta: float) -> void:
	if subject is TrackboundVehicle3D:
		_readout.text = _describe_vehicle(subject as TrackboundVehicle3D)
	elif subject is TrackboundTrain3D:
		var train := subject as TrackboundTrain3D
		_readout.text = "%.1f g\n%s" % [train.get_g_force().y, _in_km_h(train.get_speed())]
	elif subject is CharacterBody3D:
		_readout.text = _in_km_h((subject as CharacterBody3D).velocity.length())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("next_demo"):
		_open((_index + 1) % DEMOS.size())
	elif event.is_action_pressed("change_view"):
		var camera := get_viewport().get_camera_3d() as TrackboundCamera3D
		camera.on_board = not camera.on_board


func _open(index: int) -> void:
	get_tree().change_scene_to_file("res://%s.tscn" % DEMOS[index])


func _describe_vehicle(vehicle: TrackboundVehicle3D) -> String:
	var lines: PackedStringArray = [_in_km_h(vehicle.get_speed())]
	if race and race.get_countdown_left() > 0:
		lines.insert(0, "Start in %d" % ceili(race.get_countdown_left()))
	elif race:
		var standings := race.get_standings()
		lines.insert(0, "Place %d of %d" % [standings.find(vehicle) + 1, standings.size()])
		if vehicle.get_finish_time() > 0:
			lines.insert(0, "Finished in %.1f s" % vehicle.get_finish_time())
		else:
			lines.insert(0, "Lap %d  %.1f s" % [vehicle.get_laps() + 1, vehicle.get_lap_time()])
	return "\n".join(lines)


func _in_km_h(speed: float) -> String:
	return "%d km/h" % roundi(absf(speed) * KM_H_PER_M_S)
