extends VBoxContainer
## One of the model's controls: a slider, a colour, a choice or a set of switches.

enum Kind { SLIDER, COLOUR, CHOICE, SWITCHES }

const _SIDES := {16: "left", 32: "right"}
const _PICTURE_SIZE := Vector2(90.0, 122.0)
const _SWATCH_SIZE := Vector2(30.0, 30.0)

var _creator: KKHCreator
var _control: int
var _source: Dictionary
var _label := Label.new()
var _value := LineEdit.new()
var _reset := Button.new()
var _slider: HSlider
var _picker: ColorPickerButton
var _buttons: Dictionary[int, Button]
# For each option, the model's count of samples when its picture was taken.
var _pictured: Dictionary[int, int]
var _samples := 0
var _is_held := false


func _init(creator: KKHCreator, control: int, search: String) -> void:
	_creator = creator
	_control = control
	_source = KKHNative.creator_control(creator.model, control)
	_add_heading()
	if _source.kind == Kind.SLIDER:
		_add_slider()
	else:
		_add_options(search)


func _ready() -> void:
	set_process(_source.kind == Kind.CHOICE)


# Pictures are taken one at a time, of the options that are in sight.
func _process(_delta: float) -> void:
	var window: Rect2 = _creator.get_node("%Scroll").get_global_rect()
	for option: int in _buttons:
		var button := _buttons[option]
		if not _creator.photographer.is_free(_creator.model) or not button.is_visible_in_tree():
			return
		if _pictured.get(option) != _samples and window.intersects(button.get_global_rect()):
			_pictured[option] = _samples
			_creator.photographer.take(
				KKHNative.creator_sample(_creator.model, _control, option), button.set_button_icon
			)


func refresh() -> void:
	var state := KKHNative.creator_state(_creator.model, _control)
	visible = state.enabled
	_samples = state.samples
	_label.text = _source.label
	if _source.side and (state.uneven or not KKHNative.creator_info(_creator.model).mirrored):
		_label.text += ", " + _creator.translate(_SIDES[_source.side])
	if not _value.is_editing():
		_value.text = state.text
	_reset.disabled = not state.changed
	if _slider and not _is_held:
		_slider.set_value_no_signal(state.value)
	if _picker and not _is_held:
		_picker.color = state.colour
	for option: int in _buttons:
		_buttons[option].set_pressed_no_signal(KKHNative.creator_is_chosen(_creator.model, _control, option))


func reveal() -> void:
	(get_parent().get_parent() as FoldableContainer).expand()
	# The scroll container follows the focus, once it has laid the row out.
	await get_tree().process_frame
	(_slider if _slider else _reset).grab_focus()


func _add_heading() -> void:
	var heading := HBoxContainer.new()
	_label.size_flags_horizontal = SIZE_EXPAND_FILL
	_label.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_label.mouse_filter = MOUSE_FILTER_PASS
	tooltip_text = _source.description
	_value.flat = true
	_value.alignment = HORIZONTAL_ALIGNMENT_RIGHT
	_value.expand_to_text_length = true
	_value.select_all_on_focus = true
	_value.editable = _source.kind <= Kind.COLOUR
	_value.focus_mode = FOCUS_CLICK if _value.editable else FOCUS_NONE
	_value.text_submitted.connect(
		func(text: String) -> void: _creator.edited(KKHNative.creator_type(_creator.model, _control, text))
	)
	_value.focus_exited.connect(_creator.edited)
	_reset.text = _creator.translate("Reset")
	_reset.flat = true
	_reset.theme_type_variation = &"KKHReset"
	_reset.pressed.connect(func() -> void: _creator.edited(KKHNative.creator_reset(_creator.model, _control)))
	for part: Control in [_label, _value, _reset]:
		heading.add_child(part)
	add_child(heading)


func _add_slider() -> void:
	_slider = HSlider.new()
	_slider.min_value = _source.minimum
	_slider.max_value = _source.maximum
	_slider.step = (_source.maximum - _source.minimum) / 100.0
	_slider.scrollable = false
	_slider.accessibility_name = _source.label
	_slider.size_flags_horizontal = SIZE_EXPAND_FILL
	_slider.size_flags_vertical = SIZE_SHRINK_CENTER
	_slider.value_changed.connect(_drag)
	_slider.drag_started.connect(func() -> void: _is_held = true)
	_slider.drag_ended.connect(_release.unbind(1))
	_slider.focus_exited.connect(_release)
	_slider.focus_entered.connect(_take_hold)
	var line := HBoxContainer.new()
	for part: Control in [
		_make_end(_source.low_label, HORIZONTAL_ALIGNMENT_LEFT),
		_slider,
		_make_end(_source.high_label, HORIZONTAL_ALIGNMENT_RIGHT)
	]:
		line.add_child(part)
	add_child(line)


func _make_end(text: String, alignment: HorizontalAlignment) -> Label:
	var end := Label.new()
	end.text = text
	end.theme_type_variation = &"KKHSliderEnd"
	end.horizontal_alignment = alignment
	end.custom_minimum_size.x = 84.0
	end.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	end.self_modulate.a = 0.65
	return end


func _add_options(search: String) -> void:
	var options := KKHNative.creator_options(_creator.model, _control)
	var flow: HFlowContainer
	var group := ""
	for option: int in KKHNative.creator_list_options(_creator.model, _control, search):
		if options[option].group and options[option].group != group:
			var heading := Label.new()
			group = options[option].group
			heading.text = group
			heading.theme_type_variation = &"KKHGroup"
			add_child(heading)
			flow = null
		if not flow:
			flow = HFlowContainer.new()
			add_child(flow)
		_buttons[option] = _make_option(options[option])
		_buttons[option].pressed.connect(_choose.bind(option))
		flow.add_child(_buttons[option])
	if _source.kind == Kind.COLOUR:
		_picker = ColorPickerButton.new()
		_picker.edit_alpha = false
		_picker.edit_intensity = false
		_picker.custom_minimum_size.x = 2.0 * _SWATCH_SIZE.x
		_picker.color_changed.connect(_drag)
		_picker.pressed.connect(func() -> void: _is_held = true)
		_picker.popup_closed.connect(_release)
		_value.add_sibling(_picker)


func _make_option(option: Dictionary) -> Button:
	var button: Button = CheckBox.new() if _source.kind == Kind.SWITCHES else Button.new()
	button.toggle_mode = true
	button.tooltip_text = option.label
	button.mouse_filter = MOUSE_FILTER_PASS
	if _source.kind == Kind.COLOUR:
		var patch := ColorRect.new()
		patch.color = option.colour
		patch.mouse_filter = MOUSE_FILTER_IGNORE
		patch.set_anchors_and_offsets_preset(PRESET_FULL_RECT, PRESET_MODE_MINSIZE, 4)
		button.add_child(patch)
		button.custom_minimum_size = _SWATCH_SIZE
		button.theme_type_variation = &"KKHSwatch"
		return button
	button.text = option.label
	if _source.kind == Kind.CHOICE:
		button.custom_minimum_size = _PICTURE_SIZE
		button.theme_type_variation = &"KKHPicture"
		button.expand_icon = true
		button.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
		button.vertical_icon_alignment = VERTICAL_ALIGNMENT_TOP
		button.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	return button


func _take_hold() -> void:
	_creator.stage.show_view(_source.view)
	_creator.edited(KKHNative.creator_uncover(_creator.model, _control))


func _drag(value: Variant) -> void:
	if value is Color:
		_creator.edited(KKHNative.creator_drag_colour(_creator.model, _control, value))
	else:
		_creator.edited(KKHNative.creator_drag(_creator.model, _control, value))


func _release() -> void:
	_is_held = false
	KKHNative.creator_release(_creator.model)
	_creator.edited()


func _choose(option: int) -> void:
	_creator.stage.show_view(_source.view)
	_creator.edited(KKHNative.creator_choose(_creator.model, _control, option))
