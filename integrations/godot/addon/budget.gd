@tool
class_name KKHBudget
extends Resource
## Limits on what one person costs the renderer. A limit of 0 is no limit.

enum Preset { CUSTOM = -1, DESKTOP, MOBILE, CROWD }

const LEAN := 2
const _DISTANCES: Array[float] = [6.0, 15.0, 40.0]

## Choosing one sets all of the values below.
@export_custom(PROPERTY_HINT_ENUM, "Custom:-1,Desktop:0,Mobile:1,Crowd:2", PROPERTY_USAGE_EDITOR)
var preset: Preset:
	get = _get_preset,
	set = _set_preset
@export_range(0, 100000, 1, "or_greater") var triangles := 0:
	set(value):
		triangles = value
		emit_changed()
@export_range(0, 16) var draws := 0:
	set(value):
		draws = value
		emit_changed()
@export_range(0, 75) var joints := 0:
	set(value):
		joints = value
		emit_changed()
## As RGBA8, without mipmaps.
@export var texture_bytes := 0:
	set(value):
		texture_bytes = value
		emit_changed()
## A lean person takes far less memory, but nothing on them swings, and each change is a new bake.
@export_flags("No blending", "Lean") var flags := 0:
	set(value):
		flags = value
		emit_changed()
## How far from the camera the person's next budget takes over. The last one never ends.
@export_range(0.0, 100.0, 0.1, "or_greater", "suffix:m") var distance := 10.0:
	set(value):
		distance = value
		emit_changed()


static func named(which: Preset) -> KKHBudget:
	var budget := KKHBudget.new()
	budget.preset = which
	return budget


func _get_preset() -> Preset:
	for which: int in _DISTANCES.size():
		var limits := KKHNative.budget_named(which)
		if limits.keys().all(func(key: String) -> bool: return get(key) == limits[key]):
			return which as Preset
	return Preset.CUSTOM


func _set_preset(which: Preset) -> void:
	if which == Preset.CUSTOM:
		return
	var limits := KKHNative.budget_named(which)
	for key: String in limits:
		set(key, limits[key])
	distance = _DISTANCES[which]
