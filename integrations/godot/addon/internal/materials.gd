@tool
## Materials, and the textures that all people share.

enum Map { COLOUR, NORMAL, METALLIC_ROUGHNESS, OCCLUSION, EMISSIVE }

const _TRANSPARENCIES: Array[BaseMaterial3D.Transparency] = [
	BaseMaterial3D.TRANSPARENCY_DISABLED,
	BaseMaterial3D.TRANSPARENCY_ALPHA_SCISSOR,
	BaseMaterial3D.TRANSPARENCY_ALPHA,
]

# By the id of their content. A texture lasts while somebody's material has it.
static var _textures: Dictionary[int, WeakRef] = {}
static var _sweep_at := 256
static var _kinds: Dictionary[Array, StandardMaterial3D] = {}
static var _lock := Mutex.new()


## Describes each surface's material. Each map gets the "texture" that exists already, or else the
## "image" to make it from. Any thread.
static func prepare(human: KKHNative, level: int) -> Array:
	var materials := KKHNative.body_materials(human, level)
	for surface: int in materials.size():
		for which: int in Map.size():
			var map: Dictionary = materials[surface].maps[which]
			if map:
				map.texture = _find(map.id)
			if map and not map.texture:
				map.image = _decode(map, KKHNative.body_image(human, level, surface, which))
	return materials


static func apply(material: StandardMaterial3D, source: Dictionary) -> void:
	var maps: Array = source.maps.map(_upload)
	material.resource_name = source.name
	material.texture_filter = BaseMaterial3D.TEXTURE_FILTER_LINEAR_WITH_MIPMAPS_ANISOTROPIC
	material.cull_mode = BaseMaterial3D.CULL_DISABLED if source.double_sided else BaseMaterial3D.CULL_BACK
	material.transparency = _TRANSPARENCIES[source.alpha_mode]
	material.alpha_scissor_threshold = source.alpha_cutoff
	# The colour is in the vertices.
	material.albedo_color = Color(Color.WHITE, source.colour.a)
	material.albedo_texture = maps[Map.COLOUR]
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.normal_enabled = maps[Map.NORMAL] != null
	material.normal_scale = source.normal_scale if source.normal_scale else 1.0
	material.normal_texture = maps[Map.NORMAL]
	material.metallic_texture = maps[Map.METALLIC_ROUGHNESS]
	material.metallic_texture_channel = BaseMaterial3D.TEXTURE_CHANNEL_BLUE
	material.metallic = source.metallic
	material.roughness_texture = maps[Map.METALLIC_ROUGHNESS]
	material.roughness_texture_channel = BaseMaterial3D.TEXTURE_CHANNEL_GREEN
	material.roughness = source.roughness
	material.ao_enabled = maps[Map.OCCLUSION] != null
	material.ao_texture = maps[Map.OCCLUSION]
	material.emission_enabled = source.emissive != Color.BLACK
	material.emission = source.emissive.linear_to_srgb()
	material.emission_texture = maps[Map.EMISSIVE]
	material.emission_operator = (
		BaseMaterial3D.EMISSION_OP_MULTIPLY if maps[Map.EMISSIVE] else BaseMaterial3D.EMISSION_OP_ADD
	)
	_keep_shader(material)


# Godot frees a shader with its last material, and would compile it again at each change of clothes.
static func _keep_shader(material: StandardMaterial3D) -> void:
	var kind := [
		material.transparency,
		material.cull_mode,
		material.normal_enabled,
		material.ao_enabled,
		material.emission_enabled,
		material.emission_operator
	]
	if kind not in _kinds:
		_kinds[kind] = material.duplicate()
		for map: int in BaseMaterial3D.TEXTURE_MAX:
			_kinds[kind].set_texture(map, null)
		_kinds[kind].get_rid()


static func _find(id: int) -> Texture2D:
	_lock.lock()
	var texture: Texture2D = _textures[id].get_ref() if id in _textures else null
	_lock.unlock()
	return texture


static func _decode(map: Dictionary, bytes: PackedByteArray) -> Image:
	var image := Image.new()
	if map.mime_type == "image/png":
		image.load_png_from_buffer(bytes)
	elif map.mime_type == "image/jpeg":
		image.load_jpg_from_buffer(bytes)
	else:
		image.set_data(map.width, map.height, false, Image.FORMAT_RGBA8, bytes)
	if image.is_empty():
		push_warning("libkkhuman: the image %s is damaged, and is left out." % map.name)
		return null
	image.generate_mipmaps()
	return image


static func _upload(map: Dictionary) -> Texture2D:
	var texture: Texture2D = _find(map.id) if map else null
	if texture or not map.get("image"):
		return texture
	texture = ImageTexture.create_from_image(map.image)
	texture.resource_name = map.name
	_lock.lock()
	_textures[map.id] = weakref(texture)
	if _textures.size() >= _sweep_at:
		for id: int in _textures.keys():
			if not _textures[id].get_ref():
				_textures.erase(id)
		_sweep_at = 256 + 2 * _textures.size()
	_lock.unlock()
	return texture
