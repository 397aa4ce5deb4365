@tool
class_name KKHRig
extends RefCounted
## A body's joints as [SkeletonProfileHumanoid] has them: its names, its axes, and at rest in a T.
##
## That is what Godot's importer makes of a humanoid, so retargeted animations play as they are.
## The mesh keeps its own pose, an A, which the skin's binds account for.

const _TRUNK := {
	"root": "Root",
	"pelvis": "Hips",
	"spine_01": "Spine",
	"spine_02": "Chest",
	"spine_03": "UpperChest",
	"neck_01": "Neck",
	"Head": "Head"
}
const _LIMBS := {
	"clavicle": "Shoulder",
	"upperarm": "UpperArm",
	"lowerarm": "LowerArm",
	"hand": "Hand",
	"thigh": "UpperLeg",
	"calf": "LowerLeg",
	"foot": "Foot",
	"ball": "Toes"
}
const _FINGERS := {"thumb": "Thumb", "index": "Index", "middle": "Middle", "ring": "Ring", "pinky": "Little"}
const _PHALANGES: Array[String] = ["Metacarpal", "Proximal", "Intermediate", "Distal"]

# For each of UAL's joints: its bone's "name", the turn from its "axes" to the bone's, and the
# bone's rotation "in_t", in the model's space.
static var _joints := _describe_joints()

var names: Array[StringName]
var parents: PackedInt32Array
## A bone's frame is its joint's, turned by this.
var axes: Array[Quaternion]
var rests: Array[Transform3D]
## The pose in which the mesh was made.
var poses: Array[Transform3D]
var binds: Array[Transform3D]
var hips_height := 1.0

# Shoes raise the root joint. The bone stays on the floor, where animations expect it, and the hips take this.
var _sole: Vector3


func _init(rig: Dictionary) -> void:
	parents = rig.parents
	_sole = rig.joints[0].origin
	rig.joints[0].origin = Vector3.ZERO
	var in_a: Array[Transform3D] = []
	var in_t: Array[Transform3D] = []
	for joint: int in parents.size():
		var known: Dictionary = _joints[rig.names[joint]]
		var parent_in_a := in_a[parents[joint]] if parents[joint] >= 0 else Transform3D()
		var parent_in_t := in_t[parents[joint]] if parents[joint] >= 0 else Transform3D()
		names.append(known.name)
		axes.append(known.axes)
		in_a.append(rig.joints[joint] * Transform3D(Basis(axes[joint])))
		binds.append(in_a[joint].affine_inverse())
		poses.append((parent_in_a.affine_inverse() * in_a[joint]).orthonormalized())
		in_t.append(Transform3D(Basis(known.in_t), parent_in_t * poses[joint].origin))
		rests.append(parent_in_t.inverse() * in_t[joint])
	# Legs that close and straighten reach further down.
	var hips := names.find(&"Hips")
	var foot := names.find(&"LeftFoot")
	var lift := in_a[foot].origin.y - in_t[foot].origin.y
	rests[hips].origin.y += lift
	hips_height = rests[hips].origin.y


static func make_bone_map(skeleton: Skeleton3D) -> BoneMap:
	var map := BoneMap.new()
	map.profile = SkeletonProfileHumanoid.new()
	for bone: int in skeleton.get_bone_count():
		var title := skeleton.get_bone_name(bone)
		if map.profile.find_bone(title) >= 0:
			map.set_skeleton_bone_name(title, title)
	return map


## Bones that the skeleton already has keep their pose.
func fit(skeleton: Skeleton3D, skin: Skin) -> void:
	var same := skeleton.get_bone_count() == names.size()
	for bone: int in names.size():
		same = same and skeleton.get_bone_name(bone) == names[bone]
	if not same:
		skeleton.clear_bones()
	skin.set_bind_count(names.size())
	skeleton.motion_scale = hips_height
	for bone: int in names.size():
		if same:
			var moved := rests[bone].origin - skeleton.get_bone_rest(bone).origin
			skeleton.set_bone_pose_position(bone, skeleton.get_bone_pose_position(bone) + moved)
		else:
			skeleton.add_bone(names[bone])
			skeleton.set_bone_parent(bone, parents[bone])
			skeleton.set_bone_pose(bone, poses[bone])
		skeleton.set_bone_rest(bone, rests[bone])
		skin.set_bind_bone(bone, bone)
		skin.set_bind_pose(bone, binds[bone])


## From what [code]KKHNative.motion_bind[/code] returns. Its tracks start at the skeleton.
func make_animation(motion: Dictionary, loops: bool) -> Animation:
	var animation := Animation.new()
	var times: PackedFloat32Array = motion.times
	animation.length = motion.duration
	animation.loop_mode = Animation.LOOP_LINEAR if loops else Animation.LOOP_NONE
	animation.set_meta(&"ground_speed", motion.ground_speed)
	for bone: int in names.size():
		var into := _into_parent(bone)
		var keys: PackedFloat32Array = motion.rotations[bone]
		var track := _add_track(animation, Animation.TYPE_ROTATION_3D, bone)
		for at: int in range(0, keys.size(), 4):
			var turn := Quaternion(keys[at], keys[at + 1], keys[at + 2], keys[at + 3])
			animation.rotation_track_insert_key(track, times[at >> 2], into * turn * axes[bone])
		keys = motion.translations[bone]
		if keys.size() > 3 or names[bone] == &"Hips":
			track = _add_track(animation, Animation.TYPE_POSITION_3D, bone)
			for key: int in roundi(keys.size() / 3.0):
				var place := Vector3(keys[3 * key], keys[3 * key + 1], keys[3 * key + 2])
				animation.position_track_insert_key(
					track, times[key], (into * place + _get_shift(bone)) / hips_height
				)
	return animation


## The matrices that skin the mesh in the skeleton's pose.
func get_skinning(skeleton: Skeleton3D) -> Array[Transform3D]:
	var matrices := binds.duplicate()
	for bone: int in binds.size():
		matrices[bone] = skeleton.get_bone_global_pose(bone) * binds[bone]
	return matrices


## The skeleton's pose in the joints' own frames, as [KKHNative] takes it.
func get_joint_pose(skeleton: Skeleton3D) -> Array:
	var pose := []
	for bone: int in names.size():
		var from_parent := _into_parent(bone).inverse()
		pose.append(from_parent * (skeleton.get_bone_pose_position(bone) - _get_shift(bone)))
		pose.append(from_parent * skeleton.get_bone_pose_rotation(bone) * axes[bone].inverse())
	return pose


## Turns bones towards [param joints], which has a rotation in its own frame for some joints.
func turn_joints(skeleton: Skeleton3D, joints: Dictionary, weight := 1.0) -> void:
	for bone: int in joints:
		var turn: Quaternion = _into_parent(bone) * joints[bone] * axes[bone]
		skeleton.set_bone_pose_rotation(
			bone, skeleton.get_bone_pose_rotation(bone).slerp(turn.normalized(), weight)
		)


## From a joint's space to its bone's.
func to_bone(bone: int, in_joint: Transform3D) -> Transform3D:
	return Transform3D(Basis(axes[bone].inverse())) * in_joint


func _get_shift(bone: int) -> Vector3:
	if bone == 0:
		return -_sole
	return _sole if parents[bone] == 0 else Vector3.ZERO


func _into_parent(bone: int) -> Quaternion:
	return axes[parents[bone]].inverse() if parents[bone] >= 0 else Quaternion.IDENTITY


func _add_track(animation: Animation, type: Animation.TrackType, bone: int) -> int:
	var track := animation.add_track(type)
	animation.track_set_path(track, ".:" + names[bone])
	return track


static func _profile_name(joint: String) -> String:
	var words := joint.split("_")
	var side := "Left" if words[-1] == "l" else "Right"
	if words.size() == 2 and words[0] in _LIMBS:
		return side + _LIMBS[words[0]]
	if words.size() == 3 and words[0] in _FINGERS:
		var phalanx := words[1].to_int()
		if words[0] == "thumb" and phalanx < 3:
			phalanx -= 1
		return side + _FINGERS[words[0]] + _PHALANGES[phalanx]
	return _TRUNK.get(joint, joint)


static func _describe_joints() -> Dictionary[String, Dictionary]:
	var profile := SkeletonProfileHumanoid.new()
	var reference: Dictionary[StringName, Quaternion] = {&"": Quaternion.IDENTITY}
	for bone: int in profile.bone_size:
		var turn := profile.get_reference_pose(bone).basis.get_rotation_quaternion()
		reference[profile.get_bone_name(bone)] = reference[profile.get_bone_parent(bone)] * turn
	# The built-in clips' skeleton is UAL's in its T, and a bake's joints have the same frames.
	var ual := KKHNative.clips_rig(KKHNative.clips_builtin())
	var joints: Dictionary[String, Dictionary] = {}
	for joint: int in ual.names.size():
		var bone := StringName(_profile_name(ual.names[joint]))
		var own: Quaternion = ual.joints[joint].basis.get_rotation_quaternion()
		var in_t: Quaternion = reference.get(bone, own)
		joints[ual.names[joint]] = {"name": bone, "axes": own.inverse() * in_t, "in_t": in_t}
	return joints
