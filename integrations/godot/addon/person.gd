@tool
@icon("icon.svg")
class_name KKHPerson
extends Skeleton3D
## A person: a humanoid skeleton that makes its own meshes from a [KKHLook].
##
## [codeblock]
## $KKHPerson.code = "kh2..."
## [/codeblock]
## The bake runs on a worker thread, and whoever was shown stays until it is done. Modifiers,
## attachments and physical bones go under this node, as under any [Skeleton3D].

## A bake is about to start, and may be asked for more.
signal baking(job: KKHBake)
## There are new meshes.
signal baked
## The bones or the vertices moved, after a bake or during a drag.
signal reshaped
## A code or a bake was refused. It was also pushed as an error, and the person is as before.
signal failed(error: Error, message: String)

const _FACE_SHAPES := "face_shape/"
# How long a dragged look must rest before hair regrows and the animations are fitted again.
const _SETTLE_SECONDS := 0.25

## Setting it gives the person a new look of their own. With none, there is nobody.
@export_custom(PROPERTY_HINT_NONE, "", PROPERTY_USAGE_EDITOR) var code: String:
	get = get_code,
	set = set_code
## Open it for the sliders, the clothes and the hair.
@export var look: KKHLook:
	set = set_look
@export_tool_button("Someone else", "RandomNumberGenerator") var randomise_button := _draw_someone
## The clip that plays, fading from the last: one of [member KKHLibrary.animations] or of
## [method add_animation]. Leave it empty to pose the skeleton yourself.
@export_custom(PROPERTY_HINT_ENUM_SUGGESTION, "idle,walk,run") var animation := &"idle":
	set(value):
		if value != animation or not player.is_playing():
			animation = value
			_play(0.25)

@export_group("Detail")
## Up to four, nearest first. With none, the person has full detail and about ten draws.
@export var budgets: Array[KKHBudget] = []:
	set = set_budgets
## 1, 2 and 3 have about 50%, 20% and 6% of the triangles.
@export_range(0, 3) var lod := 0:
	set(value):
		lod = value
		_request_bake()
## ARKit's 52 shapes and 15 visemes, as blend shapes. They cost the skin a second draw.
@export var face_shapes := false:
	set(value):
		face_shapes = value
		_request_bake()
@export_group("")

## What is shown, or null. For the nodes that go under a person.
var bake: KKHBake
## Plays [member animation]. Set its speed here.
var player := AnimationPlayer.new()

var _skin := Skin.new()
var _clips := AnimationLibrary.new()
var _added: Dictionary[StringName, Animation]
var _weights: Dictionary[StringName, float]
var _job: KKHBake
var _settle := Timer.new()
var _wants_bake := false
var _wants_reshape := false


func _init() -> void:
	player.add_animation_library(&"", _clips)
	_settle.one_shot = true
	_settle.ignore_time_scale = true
	_settle.process_mode = Node.PROCESS_MODE_ALWAYS
	_settle.timeout.connect(_request_bake)
	add_child(player, false, INTERNAL_MODE_FRONT)
	add_child(_settle, false, INTERNAL_MODE_FRONT)


func _enter_tree() -> void:
	if not look and is_part_of_edited_scene():
		code = KKHLook.random(1).code
	_work.call_deferred()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _job:
		_job.cancel()


func get_code() -> String:
	return look.code if look else ""


## As assigning [member code], for a caller who wants the error.
func set_code(value: String) -> Error:
	if value.is_empty():
		look = null
		return OK
	var next := KKHLook.new()
	var error := next.load_code(value)
	if error == OK:
		next.resource_local_to_scene = true
		look = next
	else:
		failed.emit(error, KKHNative.last_message())
	return error


func set_look(value: KKHLook) -> void:
	# A bake of the last look must not be shown, nor answer someone who awaits this one's.
	if _job and value != look:
		_job.cancel()
		_job = null
	if look:
		look.changed.disconnect(_on_look_changed)
	look = value
	if look:
		look.changed.connect(_on_look_changed)
	_request_bake()


func set_budgets(value: Array[KKHBudget]) -> void:
	if value.size() > 4:
		push_error("libkkhuman: a person has at most four budgets.")
		return
	for budget: KKHBudget in budgets:
		if budget and budget.changed.is_connected(_request_bake):
			budget.changed.disconnect(_request_bake)
	budgets = value
	for budget: KKHBudget in budgets:
		if budget and not budget.changed.is_connected(_request_bake):
			budget.changed.connect(_request_bake)
	_request_bake()


## Whether the person equals a fresh bake of their look, with nothing left to do.
func is_settled() -> bool:
	return not (_job or _wants_bake or _wants_reshape) and _settle.is_stopped()


## Bakes on this thread, for a loading screen or a server.
func bake_now() -> Error:
	if not look:
		return ERR_UNCONFIGURED
	var job := _make_job()
	job.run()
	_finish(job)
	return job.error


## Makes a humanoid animation playable, such as one that Godot imported with a bone map.
## Its bone tracks are pointed at this skeleton, and the others are left out.
func add_animation(clip: StringName, source: Animation) -> void:
	_added[clip] = source
	if _clips.has_animation(clip):
		_clips.remove_animation(clip)
	if clip == animation:
		_play(0.0)


## A clip as it is fitted to this body, for an [AnimationTree] whose root node is the person.
## Null before the first bake, and for an unknown name.
func get_animation(clip: StringName) -> Animation:
	if not bake:
		return null
	return _point_at_bones(_added[clip]) if clip in _added else bake.get_animation(clip)


## Move the person this fast, in metres a second, and the feet of the clip do not slide.
func get_ground_speed(clip: StringName) -> float:
	var fitted: Animation = bake.get_animation(clip) if bake else null
	return fitted.get_meta(&"ground_speed") if fitted else 0.0


## The bones have the profile's own names, so this says which of them the person has.
func get_bone_map() -> BoneMap:
	return KKHRig.make_bone_map(self)


## The meshes of all levels. A bake replaces them, so restyle them on [signal baked].
func get_mesh_instances() -> Array[MeshInstance3D]:
	var instances: Array[MeshInstance3D] = []
	for level: KKHLevel in bake.levels if bake else []:
		instances.append_array(level.instances)
	return instances


## Such as "jawOpen", on every level. It is also the property [code]face_shape/NAME[/code].
func set_face_shape(shape: StringName, weight: float) -> void:
	_weights[shape] = weight
	for level: KKHLevel in bake.levels if bake else []:
		var index := level.face.find_blend_shape_by_name(shape) if level.face else -1
		if index >= 0:
			level.face.set_blend_shape_value(index, weight)


## What [code]kkhuman info --rig ual --tangents[/code] prints. It reads every pixel.
func get_hash(level := 0) -> String:
	return KKHNative.body_hash(bake.human, level) if bake else ""


## The height, eye_height, bounds_min and bounds_max of the bare skin, raised by the shoes.
func measure() -> Dictionary:
	return KKHNative.human_measure(bake.human) if bake else {}


## Shows a human that something else owns, such as a creator's preview.
func show_bake(next: KKHBake) -> void:
	var going_on := player.current_animation_position if player.is_playing() else -1.0
	var is_first := bake == null
	var had_face := bake and bake.levels[0].face
	if not look:
		_wants_bake = false
	_clear()
	bake = next
	bake.rig.fit(self, _skin)
	var ranges := _get_budgets()
	for index: int in bake.levels.size():
		bake.levels[index].upload(_skin)
		for instance: MeshInstance3D in bake.levels[index].instances:
			if index < ranges.size():
				instance.visibility_range_begin = ranges[index - 1].distance if index else 0.0
				instance.visibility_range_end = ranges[index].distance if index + 1 < ranges.size() else 0.0
			add_child(instance, false, INTERNAL_MODE_BACK)
			# Only what has an owner can be clicked in the editor. What the root owns would be saved.
			if owner and is_part_of_edited_scene():
				instance.owner = self
	for shape: StringName in _weights:
		set_face_shape(shape, _weights[shape])
	if is_first or going_on >= 0.0 or is_part_of_edited_scene():
		_play(0.0, maxf(going_on, 0.0))
	if is_first or had_face != (bake.levels[0].face != null):
		notify_property_list_changed()
	baked.emit()
	reshaped.emit()


## Uploads what a reshape of that human changed, given for each level.
func show_changes(changes: Array) -> void:
	if changes.any(func(level: Dictionary) -> bool: return level.rebuilt):
		show_bake(KKHBake.from_human(bake.human, bake.library))
		return
	for index: int in changes.size():
		bake.levels[index].update(changes[index])
	bake.measure_again(changes[bake.rig_level].joints_moved)
	# Also if no joint moved: Godot skins the vertices again only when the skeleton is touched.
	bake.rig.fit(self, _skin)
	reshaped.emit()


func _get_budgets() -> Array[KKHBudget]:
	return budgets.filter(func(budget: KKHBudget) -> bool: return budget != null)


func _request_bake() -> void:
	_wants_bake = true
	_work.call_deferred()


func _on_look_changed() -> void:
	_wants_reshape = true
	_work.call_deferred()


# Runs once the frame's edits are made, so that ten of them cost one reshape or one bake.
func _work() -> void:
	if not is_inside_tree():
		return
	if _wants_reshape and not _wants_bake:
		_wants_bake = not _reshape()
	_wants_reshape = false
	if _wants_bake and not look:
		_wants_bake = false
		_clear()
	elif _wants_bake and not _job:
		_make_job().start(get_tree())
		_job.finished.connect(_on_job_finished.bind(_job.get_instance_id()))


# False if only a bake can make the change.
func _reshape() -> bool:
	var is_lean := func(budget: KKHBudget) -> bool: return budget.flags & KKHBudget.LEAN != 0
	if not bake or not look or (_get_budgets() and _get_budgets().all(is_lean)):
		return false
	var changes := KKHNative.reshape(bake.human, look.handle)
	if changes:
		show_changes(changes)
		_settle.start(_SETTLE_SECONDS)
	return not changes.is_empty()


func _make_job() -> KKHBake:
	const BAKE_FACE_SHAPES := 2
	if _job:
		_job.cancel()
	_wants_bake = false
	_wants_reshape = false
	_settle.stop()
	var options := {"budgets": _get_budgets(), "lod": lod, "flags": BAKE_FACE_SHAPES * int(face_shapes)}
	_job = KKHBake.request(look, options, animation)
	baking.emit(_job)
	return _job


func _on_job_finished(id: int) -> void:
	if _job and _job.get_instance_id() == id:
		_finish(_job)


func _finish(job: KKHBake) -> void:
	_job = null
	if not job.human:
		push_error("libkkhuman: " + job.message)
		failed.emit(job.error, job.message)
	else:
		# The look may have been dragged on while this was baked.
		_wants_reshape = look and not KKHNative.look_equals(job.look, look.handle)
		show_bake(job)
	_work()


func _clear() -> void:
	for instance: MeshInstance3D in get_mesh_instances():
		instance.free()
	player.stop(true)
	for clip: StringName in _clips.get_animation_list():
		_clips.remove_animation(clip)
	bake = null


func _play(fade: float, from := -1.0) -> void:
	if not bake or not animation:
		player.stop(true)
		return
	if not _clips.has_animation(animation):
		var clip := get_animation(animation)
		if not clip:
			push_error('libkkhuman: there is no animation "%s".' % animation)
			return
		_clips.add_animation(animation, clip)
	var is_still := is_part_of_edited_scene()
	player.play(animation, 0.0 if is_still else fade)
	if from >= 0.0 or is_still:
		player.seek(maxf(from, 0.0), true)
	if is_still:
		player.pause()


func _point_at_bones(source: Animation) -> Animation:
	var clip: Animation = source.duplicate()
	for track: int in range(clip.get_track_count() - 1, -1, -1):
		var bone := clip.track_get_path(track).get_concatenated_subnames()
		if find_bone(bone) < 0:
			clip.remove_track(track)
		else:
			clip.track_set_path(track, ".:" + bone)
	return clip


func _draw_someone() -> void:
	var next := KKHLook.random(randi())
	next.resource_local_to_scene = true
	# The editor's classes cannot be named in a script that an exported game loads.
	var history: Object = Engine.get_singleton(&"EditorInterface").get_editor_undo_redo()
	history.create_action("Someone else")
	history.add_do_property(self, &"look", next)
	history.add_undo_property(self, &"look", look)
	history.commit_action()


# The look's sliders are not listed here too: the editor reads a selected skeleton's whole list each
# time that any of its own nodes goes, which already makes it slow to quit.
func _get_property_list() -> Array[Dictionary]:
	var properties: Array[Dictionary] = []
	for shape: String in KKHNative.body_morphs(bake.human, 0) if bake else _weights.keys():
		properties.append(
			{
				"name": _FACE_SHAPES + shape,
				"type": TYPE_FLOAT,
				"hint": PROPERTY_HINT_RANGE,
				"hint_string": "0,1,0.01",
				"usage": PROPERTY_USAGE_DEFAULT if _weights.get(shape) else PROPERTY_USAGE_EDITOR
			}
		)
	return properties


func _get(property: StringName) -> Variant:
	if property.begins_with(_FACE_SHAPES):
		return _weights.get(property.trim_prefix(_FACE_SHAPES), 0.0)
	return null


func _set(property: StringName, value: Variant) -> bool:
	if property.begins_with(_FACE_SHAPES):
		set_face_shape(property.trim_prefix(_FACE_SHAPES), value)
	return property.begins_with(_FACE_SHAPES)


# Undoing a code then brings back the very look, and not its rounded copy.
func _get_linked_undo_properties(property: String, _value: Variant) -> PackedStringArray:
	return PackedStringArray(["look"] if property == "code" else [])
