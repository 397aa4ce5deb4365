@tool
@icon("icon.svg")
class_name KKHSocket
extends KKHModifier
## Carries its children at a place on a [KKHPerson], whatever the sliders and the pose.
##
## In a grip, +Y runs along the handle, out past the thumb. The others have +Y up and +Z ahead.
## A fist is fitted to the handle of the meshes that it carries, if that lies round its origin.

enum Place { LEFT_GRIP, RIGHT_GRIP, HEAD, EYES, BACK, HIPS, LEFT_HIP, RIGHT_HIP, LEFT_FOOT, RIGHT_FOOT }

@export var place := Place.RIGHT_GRIP:
	set(value):
		place = value
		_is_stale = true
## How far a grip's hand closes.
@export_range(0.0, 1.0) var grip := 1.0

var _fist := {}
var _fitted_socket := {}
var _is_stale := true


func _init() -> void:
	child_order_changed.connect(refit)


## Call this after changing or moving a mesh that a fist already carries.
func refit() -> void:
	_is_stale = true


## Of the palm, head, eyes, chest or hips, or the foot's length: for scaling what is attached.
func get_width() -> float:
	return person.bake.get_sockets()[place].width if _is_baked() else 0.0


func _process_modification_with_delta(_delta: float) -> void:
	if not _is_baked():
		return
	if _is_stale:
		_is_stale = false
		_make_fist()
		_touch()
	person.bake.rig.turn_joints(person, _fist, grip)


func _validate_property(property: Dictionary) -> void:
	if property.name in ["transform", "position", "rotation", "scale"]:
		property.usage = PROPERTY_USAGE_NONE


func _on_baked() -> void:
	_fitted_socket = {}
	refit()


func _on_reshaped() -> void:
	if _fitted_socket:
		refit()


func _make_fist() -> void:
	_fist = {}
	_fitted_socket = {}
	if place > Place.RIGHT_GRIP:
		return
	var bake := person.bake
	var faces := _faces_under(self, Transform3D.IDENTITY).to_byte_array().to_float32_array()
	var fitted: Variant = KKHNative.body_grip(bake.human, bake.rig_level, place, faces) if faces else null
	_fitted_socket = fitted if fitted else {}
	_fist = fitted.fist if fitted else KKHNative.body_fist(bake.human, bake.rig_level, place)


static func _faces_under(node: Node, to_socket: Transform3D) -> PackedVector3Array:
	var faces := PackedVector3Array()
	if node is MeshInstance3D and node.mesh:
		faces = to_socket * node.mesh.get_faces()
	for child: Node in node.get_children():
		if child is Node3D:
			faces.append_array(_faces_under(child, to_socket * child.transform))
	return faces


func _on_posed() -> void:
	if _is_baked():
		var socket: Dictionary = _fitted_socket if _fitted_socket else person.bake.get_sockets()[place]
		transform = (
			person.get_bone_global_pose(socket.joint) * person.bake.rig.to_bone(socket.joint, socket.offset)
		)
