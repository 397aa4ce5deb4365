@tool
class_name KKHBake
extends RefCounted
## A baked human, with all that a [KKHPerson] needs to show it, and the queue that makes them.

## On the main thread, also after a failure.
signal finished

static var _waiting: Array[KKHBake] = []
static var _running: Array[KKHBake] = []

var library: KKHLibrary
## Null if the bake failed. It may be a creator, which stands for its preview.
var human: KKHNative
var error := OK
var message := ""
var levels: Array[KKHLevel]
var rig: KKHRig
## The level with the most joints.
var rig_level := 0
## A copy of the look, as it was when the bake was asked for.
var look: KKHNative
## If these are not -1, the worker also makes [member sway] with them.
var sway_flags := -1
var sway: KKHNative

var _options: Dictionary
var _animations: Dictionary[StringName, Animation]
var _wanted: Array[Dictionary]
var _sockets: Array
var _task := -1


## Wraps a human that exists.
static func from_human(source: KKHNative, its_library: KKHLibrary) -> KKHBake:
	var bake := KKHBake.new()
	bake.library = its_library
	bake.human = source
	bake._lay_out()
	return bake


## Takes copies, so that the game may go on changing both. [param animation] is made too.
static func request(source: KKHLook, options: Dictionary, animation: StringName) -> KKHBake:
	var bake := KKHBake.new()
	bake.library = source.library
	bake.look = KKHNative.look_create(source.library.pack)
	KKHNative.look_copy(bake.look, source.handle)
	bake._options = options.duplicate()
	bake._options.budgets = options.budgets.map(
		func(budget: KKHBudget) -> Resource: return budget.duplicate()
	)
	if animation in source.library.animations:
		bake._wanted.append(source.library.animations[animation].merged({"name": animation}))
	return bake


## Runs it on the [WorkerThreadPool]. A few run at once, which also spreads their uploads over frames.
func start(tree: SceneTree) -> void:
	_waiting.append(self)
	if not tree.process_frame.is_connected(KKHBake._pump):
		tree.process_frame.connect(KKHBake._pump)
		tree.root.tree_exiting.connect(KKHBake._drain)
	_start_waiting()


## It will not run, unless it has begun.
func cancel() -> void:
	_waiting.erase(self)


## Any thread.
func run() -> void:
	human = KKHNative.bake(look, library.assets, _options)
	if not human:
		message = KKHNative.last_message()
		error = KKHNative.last_error() as Error
		return
	_lay_out()
	if sway_flags >= 0:
		sway = KKHNative.sway_create(human, sway_flags)
	for clip: Dictionary in _wanted:
		_animations[clip.name] = _bind(clip)


## Call it when a reshape has changed the human.
func measure_again(joints_moved: bool) -> void:
	_sockets = []
	sway = null
	if joints_moved:
		rig = KKHRig.new(KKHNative.body_rig(human, rig_level))


func get_sockets() -> Array:
	if not _sockets:
		_sockets = KKHNative.body_sockets(human, rig_level)
	return _sockets


## The library's clip of this name, fitted to this body, or null.
func get_animation(animation: StringName) -> Animation:
	if animation not in _animations and animation in library.animations:
		_animations[animation] = _bind(library.animations[animation])
	return _animations.get(animation)


func _bind(clip: Dictionary) -> Animation:
	# A clip that loops stays on the spot, and the game moves the person at its ground speed.
	var motion := KKHNative.motion_bind(clip.clips, clip.index, human, rig_level, int(clip.loops))
	if not motion:
		KKHLibrary.report()
		return null
	return rig.make_animation(motion, clip.loops)


func _lay_out() -> void:
	var longest := {"names": []}
	for level: int in KKHNative.human_level_count(human):
		levels.append(KKHLevel.new(human, level))
		var joints := KKHNative.body_rig(human, level)
		if joints.names.size() > longest.names.size():
			longest = joints
			rig_level = level
	rig = KKHRig.new(longest)


static func _start_waiting() -> void:
	while _waiting and _running.size() < maxi(4, OS.get_processor_count()):
		var bake: KKHBake = _waiting.pop_front()
		_running.append(bake)
		bake._task = WorkerThreadPool.add_task(bake.run, false, "libkkhuman bake")


static func _pump() -> void:
	for bake: KKHBake in _running.duplicate():
		if WorkerThreadPool.is_task_completed(bake._task):
			WorkerThreadPool.wait_for_task_completion(bake._task)
			_running.erase(bake)
			bake.finished.emit()
	_start_waiting()


static func _drain() -> void:
	_waiting.clear()
	for bake: KKHBake in _running:
		WorkerThreadPool.wait_for_task_completion(bake._task)
	_running.clear()
