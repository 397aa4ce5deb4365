@tool
@icon("icon.svg")
class_name KKHFace
extends KKHModifier
## Under a [KKHPerson], makes the face live: blinks, gaze, emotions and speech.
##
## Turn on the person's [member KKHPerson.face_shapes]. Without them, only the head turns.

signal finished_speaking

## What the eyes, head and neck turn to. With none, the person looks ahead.
@export var target: Node3D
@export_flags("No blinks", "No small eye movements", "No head turn") var flags := 0:
	set(value):
		flags = value
		_animator = null

var _animator: KKHNative
var _shapes: Array
var _weights := PackedFloat32Array()
var _feelings: Dictionary[String, float]
var _speech: KKHSpeech
var _voice: Node
var _spoken := 0.0
var _seed := randi()


## Such as "happy" and "surprised". Empty until the person is baked.
func get_emotions() -> PackedStringArray:
	return KKHNative.face_emotions(_get_animator())


## Fades an emotion in or out. The others stay, so they blend.
func feel(emotion: String, strength := 1.0, seconds := 0.3) -> Error:
	if _get_animator() and KKHNative.face_feel(_animator, emotion, strength, seconds):
		return KKHLibrary.report()
	_feelings[emotion.to_lower()] = strength
	return OK


## Fades all emotions out.
func calm(seconds := 0.3) -> void:
	_feelings.clear()
	if _animator:
		KKHNative.face_feel(_animator, null, 0.0, seconds)


## Null stops. The lips keep time with [param voice], any kind of audio player, while it plays.
func say(speech: KKHSpeech, voice: Node = null) -> void:
	# The animator only borrows a speech, so it lets go before this does.
	if _animator:
		KKHNative.face_say(_animator, null, 0.0)
	_speech = speech
	_voice = voice
	_spoken = 0.0


func is_speaking() -> bool:
	return _speech != null


func _process_modification_with_delta(delta: float) -> void:
	if is_part_of_edited_scene() or not _is_baked() or not _get_animator():
		return
	var bake := person.bake
	if is_instance_valid(target) and target.is_inside_tree():
		KKHNative.face_look_at(_animator, person.to_local(target.global_position))
	else:
		KKHNative.face_look_at(_animator, null)
	if _speech:
		_speak(delta)
	var step := KKHNative.face_step(
		_animator, bake.human, bake.rig_level, delta, bake.rig.get_joint_pose(person)
	)
	if not step:
		return
	bake.rig.turn_joints(person, step.joints)
	var weights: PackedFloat32Array = step.weights
	for shape: int in weights.size():
		if not is_nan(weights[shape]) and (not _weights or weights[shape] != _weights[shape]):
			person.set_face_shape(_shapes[shape], weights[shape] * influence)
	_weights = weights


func _speak(delta: float) -> void:
	if is_instance_valid(_voice) and _voice.get(&"playing"):
		var heard: float = _voice.call(&"get_playback_position") + AudioServer.get_time_since_last_mix()
		_spoken = maxf(heard - AudioServer.get_output_latency() - delta, 0.0)
	if _spoken >= _speech.duration:
		say(null)
		finished_speaking.emit.call_deferred()
		return
	KKHNative.face_say(_animator, _speech.handle, _spoken)
	_spoken += delta


func _get_animator() -> KKHNative:
	if not _animator and _is_baked():
		_animator = KKHNative.face_create(person.bake.human, person.bake.rig_level, _seed, flags)
		_shapes = KKHNative.body_morphs(person.bake.human, person.bake.rig_level)
		_weights = PackedFloat32Array()
		for emotion: String in _feelings.keys():
			if KKHNative.face_feel(_animator, emotion, _feelings[emotion], 0.0):
				KKHLibrary.report()
				_feelings.erase(emotion)
	return _animator


func _on_baked() -> void:
	_animator = null
