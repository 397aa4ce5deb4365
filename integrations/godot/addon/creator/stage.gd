extends Control
## The creator's figure. Drag it to pull it, drag beside it to turn it, and scroll to come closer.

const Studio := preload("studio.gd")

const _TURN_PER_PIXEL := 0.008
const _CLICK_PIXELS := 4.0

var studio := Studio.new()
var person := KKHPerson.new()

var _creator: KKHCreator
var _sway := KKHSway.new()
var _view := 0
var _wanted: Dictionary
var _shown: Dictionary
var _spot: Dictionary
var _pressed_at: Vector2
var _is_pulling := false


func open(creator: KKHCreator) -> void:
	_creator = creator
	%Viewport.add_child(studio)
	studio.add_child(person)
	person.add_child(_sway)
	person.show_bake(KKHBake.from_human(creator.model, KKHLibrary.get_shared()))
	_offer(%Lighting, KKHNative.creator_lightings(creator.model), studio.light)
	_offer(%Backdrops, KKHNative.creator_backdrops(creator.model), _show_backdrop)
	creator.photographer.studio.light(%Lighting.get_selected_metadata())
	resized.connect(_frame)
	mouse_exited.connect(_show_spot.bind({}))
	_frame()


func show_view(view: int) -> void:
	if view != _view:
		_view = view
		_frame()


func show_changes(changes: Dictionary) -> void:
	if not (changes.ranges or changes.values().has(true)):
		return
	person.show_changes([changes])
	if not _is_pulling:
		# Follow a head that rises, but keep the player's own angle.
		var view := KKHNative.creator_camera(_creator.model, _view, size.aspect())
		_wanted.target += view.target - _wanted.home.target
		_wanted.distance *= view.distance / _wanted.home.distance
		_wanted.home = view


func _process(delta: float) -> void:
	if not _wanted or _is_pulling:
		return
	for key: String in ["target", "distance", "yaw", "pitch", "field_of_view"]:
		_shown[key] = lerp(_shown.get(key, _wanted[key]), _wanted[key], 1.0 - exp(-10.0 * delta))
	studio.frame(_shown)


func _gui_input(event: InputEvent) -> void:
	if not _shown:
		return
	if event is InputEventMouseMotion:
		_move(event)
	elif event is InputEventMagnifyGesture:
		_zoom(1.0 / event.factor, event.position)
	elif event is InputEventMouseButton:
		_press(event)


func _press(event: InputEventMouseButton) -> void:
	if event.button_index in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN] and event.pressed:
		_zoom(0.88 if event.button_index == MOUSE_BUTTON_WHEEL_UP else 1.0 / 0.88, event.position)
	elif event.button_index == MOUSE_BUTTON_LEFT and event.pressed:
		_pressed_at = event.position
		_point(event.position)
		if _spot:
			person.player.speed_scale = 0.0
	elif event.button_index == MOUSE_BUTTON_LEFT:
		person.player.speed_scale = 1.0
		KKHNative.creator_release(_creator.model)
		if _spot and not _is_pulling and _spot.control >= 0:
			_creator.show_control(_spot.control)
		_is_pulling = false
		_creator.edited()


func _move(event: InputEventMouseMotion) -> void:
	var camera := studio.camera
	if event.button_mask & MOUSE_BUTTON_MASK_LEFT and _spot:
		_is_pulling = _is_pulling or event.position.distance_to(_pressed_at) > _CLICK_PIXELS
		if _is_pulling:
			_creator.edited(
				KKHNative.creator_pull(
					_creator.model, camera.position, camera.project_ray_normal(event.position)
				)
			)
	elif event.button_mask & MOUSE_BUTTON_MASK_LEFT:
		_wanted.yaw -= event.relative.x * _TURN_PER_PIXEL
		_wanted.pitch = clampf(_wanted.pitch + event.relative.y * _TURN_PER_PIXEL, -1.0, 1.2)
	elif event.button_mask:
		_wanted.target += _at_target(event.position - event.relative) - _at_target(event.position)
	else:
		_point(event.position)
	%Part.position = event.position + Vector2(16.0, 12.0)


# Towards the pointer, and back out to the middle.
func _zoom(factor: float, at: Vector2) -> void:
	var distance := clampf(_wanted.distance * factor, 0.3, 8.0)
	var towards: Vector3 = _at_target(at) if factor < 1.0 else _wanted.home.target
	_wanted.target = _wanted.target.lerp(towards, minf(absf(1.0 - distance / _wanted.distance), 1.0))
	_wanted.distance = distance


func _at_target(at: Vector2) -> Vector3:
	return studio.camera.project_position(at, _shown.distance)


func _point(at: Vector2) -> void:
	var skinning := person.bake.rig.get_skinning(person)
	_show_spot(
		KKHNative.creator_point(
			_creator.model, skinning, studio.camera.position, studio.camera.project_ray_normal(at)
		)
	)


func _show_spot(spot: Dictionary) -> void:
	if _is_pulling:
		return
	if spot.get("weights") != _spot.get("weights"):
		person.bake.levels[0].write_colours(spot.get("weights", PackedFloat32Array()))
	_spot = spot
	%Part.text = spot.get("label", "")
	mouse_default_cursor_shape = CURSOR_POINTING_HAND if spot else CURSOR_ARROW


func _frame() -> void:
	if size.x > 0.0 and size.y > 0.0:
		_wanted = KKHNative.creator_camera(_creator.model, _view, size.aspect())
		_wanted.home = _wanted.duplicate()
		_wanted.yaw += snappedf(_shown.get("yaw", 0.0) - _wanted.yaw, TAU)


func _offer(menu: OptionButton, choices: Array, apply: Callable) -> void:
	for choice: Dictionary in choices:
		menu.add_item(choice.label)
		menu.set_item_metadata(menu.item_count - 1, choice)
	menu.item_selected.connect(func(item: int) -> void: apply.call(choices[item]))
	apply.call(choices[0])


func _show_backdrop(backdrop: Dictionary) -> void:
	%Backdrop.texture.gradient.colors = PackedColorArray([backdrop.top, backdrop.bottom])
