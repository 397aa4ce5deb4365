@tool
@icon("icon.svg")
class_name KKHSocket
extends KKHModifier
## Carries its children at a place on a [KKHPerson], whatever the sliders and the pose.
##
## In a grip, +Y runs along the handle, out past the thumb. The others have +Y up and +Z ahead.

enum Place { LEFT_GRIP, RIGHT_GRIP, HEAD, EYES, BACK, HIPS, LEFT_HIP, RIGHT_HIP, LEFT_FOOT, RIGHT_FOOT }

@export var place := Place.RIGHT_GRIP:
	set(value):
		place = value
		_is_stale = true
## How far a grip's hand closes.
@export_range(0.0, 1.0) var grip := 1.0

var _fist := {}
var _is_stale := true


## Of the palm, head, eyes, chest or hips, or the foot's length: for scaling what is attached.
func get_width() -> float:
	return person.bake.get_sockets()[place].width if _is_baked() else 0.0


func _process_modification_with_delta(_delta: float) -> void:
	if not _is_baked():
		return
	if _is_stale:
		_is_stale = false
		var is_grip := place <= Place.RIGHT_GRIP
		_fist = KKHNative.body_fist(person.bake.human, person.bake.rig_level, place) if is_grip else {}
		_touch()
	person.bake.rig.turn_joints(person, _fist, grip)


func _validate_property(property: Dictionary) -> void:
	if property.name in ["transform", "position", "rotation", "scale"]:
		property.usage = PROPERTY_USAGE_NONE


func _on_baked() -> void:
	_is_stale = true


func _on_posed() -> void:
	if _is_baked():
		var socket: Dictionary = person.bake.get_sockets()[place]
		transform = (
			person.get_bone_global_pose(socket.joint) * person.bake.rig.to_bone(socket.joint, socket.offset)
		)
