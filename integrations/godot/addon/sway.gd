@tool
@icon("icon.svg")
class_name KKHSway
extends KKHModifier
## Under a [KKHPerson], swings hair, skirts, coats and capes, on the nearest level of detail.

# Measuring what swings takes too long to do in each frame of a drag.
const _WAIT_SECONDS := 0.2

@export_flags("No hair", "No cloth") var flags := 0:
	set(value):
		flags = value
		_on_reshaped()
## The air's velocity in the world. A breeze is about 3.
@export_custom(PROPERTY_HINT_NONE, "suffix:m/s") var wind := Vector3.ZERO
## Further from the camera than this, it all only follows the bones.
@export_range(0.0, 100.0, 0.1, "suffix:m") var distance := 15.0

var _sway: KKHNative
var _wait := 0.0
var _seconds := 0.0
var _moved := false
var _teleported := true


## Call it after moving the person at a stroke, so that nothing swings for it.
func teleport() -> void:
	_teleported = true


func _exit_tree() -> void:
	_put_back()
	super()


func _process_modification_with_delta(delta: float) -> void:
	_seconds += delta
	if not is_part_of_edited_scene():
		_touch()


func _on_baking(job: KKHBake) -> void:
	job.sway_flags = -1 if is_part_of_edited_scene() else flags


func _on_baked() -> void:
	_moved = false


func _on_reshaped() -> void:
	_put_back()
	_sway = null
	_wait = 0.0 if _is_baked() and person.bake.sway else _WAIT_SECONDS


func _on_posed() -> void:
	var seconds := _seconds
	_seconds = 0.0
	if not _is_baked() or is_part_of_edited_scene():
		return
	var camera := get_viewport().get_camera_3d()
	var is_far := camera and camera.global_position.distance_to(person.global_position) > distance
	if not active or is_far or not person.is_visible_in_tree():
		_put_back()
		return
	_wait -= seconds
	if not _sway and _wait <= 0.0 and person.is_settled():
		_create()
	if _sway and seconds > 0.0:
		var level := person.bake.levels[0]
		var skinning := person.bake.rig.get_skinning(person)
		var regions := KKHNative.sway_step(
			_sway,
			level.layout,
			person.bake.human,
			seconds,
			skinning,
			person.global_transform,
			wind,
			_teleported
		)
		level.write_regions(regions)
		_moved = _moved or not regions.is_empty()
		_teleported = false


func _create() -> void:
	_wait = INF
	_sway = person.bake.sway if person.bake.sway_flags == flags else null
	if not _sway:
		_sway = KKHNative.sway_create(person.bake.human, flags)
	if not _sway:
		KKHLibrary.report(name)
	elif not KKHNative.sway_ranges(_sway):
		_sway = null


func _put_back() -> void:
	if _moved and _is_baked():
		person.bake.levels[0].write_ranges(KKHNative.sway_ranges(_sway))
	_moved = false
	_teleported = true
