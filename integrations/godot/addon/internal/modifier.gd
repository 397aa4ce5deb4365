@tool
@abstract class_name KKHModifier
extends SkeletonModifier3D
## The base of the nodes that go directly under a [KKHPerson].

## Null under any other node.
var person: KKHPerson


func _enter_tree() -> void:
	person = get_parent() as KKHPerson
	if person:
		person.baking.connect(_on_baking)
		person.baked.connect(_on_baked)
		person.reshaped.connect(_on_reshaped)
		person.skeleton_updated.connect(_on_posed)
		if person.bake:
			_on_baked()
			_on_reshaped()


func _exit_tree() -> void:
	if person:
		person.baking.disconnect(_on_baking)
		person.baked.disconnect(_on_baked)
		person.reshaped.disconnect(_on_reshaped)
		person.skeleton_updated.disconnect(_on_posed)
	person = null


func _get_configuration_warnings() -> PackedStringArray:
	return PackedStringArray([] if person else ["This node must be a child of a KKHPerson."])


func _is_baked() -> bool:
	return person and person.bake


# A skeleton whose pose has not changed neither skins its meshes again nor says that it is posed.
func _touch() -> void:
	if _is_baked():
		person.set_bone_pose_position(0, person.get_bone_pose_position(0))


func _on_baking(_job: KKHBake) -> void:
	pass


func _on_baked() -> void:
	pass


func _on_reshaped() -> void:
	pass


# The bones have their final pose, with every modifier applied.
func _on_posed() -> void:
	pass
