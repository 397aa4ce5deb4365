extends SubViewport
## Takes the small pictures of options and of the cast, one at a time.

const Studio := preload("studio.gd")

var studio := Studio.new()

var _is_busy := false


func _init() -> void:
	size = Vector2i(160, 160)
	own_world_3d = true
	transparent_bg = true
	render_target_update_mode = UPDATE_DISABLED
	add_child(studio)


## False while it has one in hand or a slider is moving, and where nothing is drawn.
func is_free(model: KKHNative) -> bool:
	return not _is_busy and DisplayServer.get_name() != "headless" and KKHNative.creator_info(model).settled


## Gives [param receive] a texture of a sample: a camera with a "human".
func take(sample: Dictionary, receive: Callable) -> void:
	if not sample:
		return
	_is_busy = true
	var level := KKHLevel.new(sample.human, 0)
	level.upload(null)
	level.instances.map(studio.add_child)
	studio.frame(sample)
	render_target_update_mode = UPDATE_ONCE
	await RenderingServer.frame_post_draw
	for instance: MeshInstance3D in level.instances:
		instance.queue_free()
		instance.hide()
	if receive.is_valid():
		var image := get_texture().get_image()
		image.generate_mipmaps()
		receive.call(ImageTexture.create_from_image(image))
	_is_busy = false
