@icon("icon.svg")
class_name KKHRagdoll
extends PhysicalBoneSimulator3D
## Under a [KKHPerson], makes [PhysicalBone3D]s with that body's sizes, masses and joint limits.

@export_flags_3d_physics var collision_layer := 1
@export_flags_3d_physics var collision_mask := 1

## By their limbs' names, such as "forearm_l". Empty unless the person has fallen.
var limbs: Dictionary[StringName, PhysicalBone3D]

var _joints: Array[RID]


func _exit_tree() -> void:
	_free_joints()


## Goes limp from the present pose, moving at [param velocity].
func fall(velocity := Vector3.ZERO) -> Error:
	var person := get_parent() as KKHPerson
	if not person or not person.bake:
		push_error("libkkhuman: a KKHRagdoll must be a child of a KKHPerson that has been baked.")
		return ERR_UNCONFIGURED
	var sources := KKHNative.body_ragdoll(person.bake.human, person.bake.rig_level)
	if not sources:
		return KKHLibrary.report()
	stand()
	var bodies: Array[PhysicalBone3D] = []
	for source: Dictionary in sources:
		bodies.append(_add_limb(source, person.bake.rig))
	physical_bones_start_simulation()
	for index: int in sources.size():
		var source: Dictionary = sources[index]
		var body := bodies[index]
		body.global_transform = (
			person.global_transform * person.get_bone_global_pose(source.joint) * body.body_offset
		)
		body.linear_velocity = velocity
		PhysicsServer3D.body_set_param(
			body.get_rid(), PhysicsServer3D.BODY_PARAM_INERTIA, Vector3.ONE * source.inertia
		)
		for other: int in bodies.size():
			if source.ignores >> other & 1 and other != index:
				body.add_collision_exception_with(bodies[other])
		if source.parent >= 0:
			_join(bodies[source.parent], body, source)
	return OK


## Gives the skeleton back to its animation. Fade [member SkeletonModifier3D.influence] out first.
func stand() -> void:
	physical_bones_stop_simulation()
	_free_joints()
	for body: PhysicalBone3D in limbs.values():
		body.free()
	limbs.clear()


func _add_limb(source: Dictionary, rig: KKHRig) -> PhysicalBone3D:
	var capsule := CapsuleShape3D.new()
	capsule.radius = source.radius
	capsule.height = source.length + 2.0 * source.radius
	var collider := CollisionShape3D.new()
	collider.shape = capsule
	var body := PhysicalBone3D.new()
	body.name = source.name
	body.add_child(collider)
	body.set(&"bone_name", rig.names[source.joint])
	body.body_offset = rig.to_bone(source.joint, source.offset)
	body.mass = source.mass
	body.friction = 0.8
	body.angular_damp = 1.0
	body.collision_layer = collision_layer
	body.collision_mask = collision_mask
	add_child(body)
	limbs[body.name] = body
	return body


# A PhysicalBone3D's own joint takes the pose of the moment as the middle of its range.
func _join(parent: PhysicalBone3D, body: PhysicalBone3D, source: Dictionary) -> void:
	var joint := PhysicsServer3D.joint_create()
	_joints.append(joint)
	PhysicsServer3D.joint_make_generic_6dof(
		joint, parent.get_rid(), source.parent_pivot, body.get_rid(), source.pivot
	)
	for axis: Vector3.Axis in [Vector3.AXIS_X, Vector3.AXIS_Y, Vector3.AXIS_Z]:
		var values := {
			PhysicsServer3D.G6DOF_JOINT_ANGULAR_LOWER_LIMIT: -source.limits[axis],
			PhysicsServer3D.G6DOF_JOINT_ANGULAR_UPPER_LIMIT: source.limits[axis],
			PhysicsServer3D.G6DOF_JOINT_ANGULAR_MOTOR_FORCE_LIMIT: source.friction,
		}
		for parameter: PhysicsServer3D.G6DOFJointAxisParam in values:
			PhysicsServer3D.generic_6dof_joint_set_param(joint, axis, parameter, values[parameter])
		# A motor that aims to stand still is the joint's friction.
		for flag: PhysicsServer3D.G6DOFJointAxisFlag in [
			PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_LINEAR_LIMIT,
			PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_ANGULAR_LIMIT,
			PhysicsServer3D.G6DOF_JOINT_FLAG_ENABLE_MOTOR,
		]:
			PhysicsServer3D.generic_6dof_joint_set_flag(joint, axis, flag, true)


func _free_joints() -> void:
	for joint: RID in _joints:
		PhysicsServer3D.free_rid(joint)
	_joints.clear()
