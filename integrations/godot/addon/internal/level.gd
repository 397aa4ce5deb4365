@tool
class_name KKHLevel
extends RefCounted
## One level of detail, as a "Body" mesh and, for what face shapes move, a "Face".

const Materials := preload("materials.gd")

const _FORMAT := (
	Mesh.ARRAY_FORMAT_VERTEX
	| Mesh.ARRAY_FORMAT_NORMAL
	| Mesh.ARRAY_FORMAT_TANGENT
	| Mesh.ARRAY_FORMAT_COLOR
	| Mesh.ARRAY_FORMAT_TEX_UV
	| Mesh.ARRAY_FORMAT_BONES
	| Mesh.ARRAY_FORMAT_WEIGHTS
	| Mesh.ARRAY_FORMAT_INDEX
	| RenderingServer.ARRAY_FLAG_FORMAT_VERSION_2
)

var instances: Array[MeshInstance3D]
## Null without face shapes.
var face: MeshInstance3D
var layout: KKHNative
## The bytes of vertices that were sent again since the meshes were made.
var updated_bytes := 0

var _human: KKHNative
var _index: int
var _surfaces: Array
var _sources: Array
var _materials: Array[StandardMaterial3D]
# For each of the layout's pieces, its mesh and its surface there.
var _piece_meshes: Array[ArrayMesh]
var _piece_surfaces: PackedInt32Array


## Does all that needs no renderer. Any thread.
func _init(human: KKHNative, index: int) -> void:
	_human = human
	_index = index
	layout = KKHNative.mesh_create(human, index)
	_surfaces = KKHNative.mesh_surfaces(layout, human, index)
	_sources = Materials.prepare(human, index)


## Makes the instances, which the caller then owns. With no skin, they stay at rest.
func upload(skin: Skin) -> void:
	for source: Dictionary in _sources:
		_materials.append(StandardMaterial3D.new())
		Materials.apply(_materials[-1], source)
	var meshes: Array[ArrayMesh] = [ArrayMesh.new(), ArrayMesh.new()]
	var lists: Array[Array] = [[], []]
	for surface: Dictionary in _surfaces:
		var which := int("blend_shapes" in surface)
		surface.format = _FORMAT
		surface.primitive = Mesh.PRIMITIVE_TRIANGLES
		surface.material = _materials[surface.surface]
		surface.name = _sources[surface.surface].name
		_piece_meshes.append(meshes[which])
		_piece_surfaces.append(lists[which].size())
		lists[which].append(surface)
	meshes[1].blend_shape_mode = Mesh.BLEND_SHAPE_MODE_RELATIVE
	for shape: String in KKHNative.body_morphs(_human, _index):
		meshes[1].add_blend_shape(shape)
	for which: int in 2:
		if lists[which]:
			# This is how a saved mesh is loaded. It takes the buffers without converting them.
			meshes[which].set(&"_surfaces", lists[which])
			instances.append(_make_instance(["Body", "Face"][which], meshes[which], skin))
	face = instances[-1] if lists[1] else null
	_surfaces = []
	_sources = []


## Uploads what a reshape changed.
func update(changes: Dictionary) -> void:
	write_ranges(changes.ranges)
	if changes.colours_changed or changes.materials_changed:
		write_colours()
	if changes.materials_changed or changes.images_changed:
		var sources := Materials.prepare(_human, _index)
		for surface: int in sources.size():
			Materials.apply(_materials[surface], sources[surface])


## [param lit] may say how far to light up each of the body's vertices.
func write_colours(lit := PackedFloat32Array()) -> void:
	var buffers := KKHNative.mesh_attributes(layout, _human, _index, lit)
	for piece: int in buffers.size():
		_piece_meshes[piece].surface_update_attribute_region(_piece_surfaces[piece], 0, buffers[piece])


## Uploads these of the body's vertices, as it has them.
func write_ranges(ranges: PackedByteArray) -> void:
	write_regions(KKHNative.mesh_regions(layout, _human, _index, ranges))


func write_regions(regions: Array) -> void:
	for region: Array in regions:
		var piece: int = region[0]
		var bytes: PackedByteArray = region[2]
		_piece_meshes[piece].surface_update_vertex_region(_piece_surfaces[piece], region[1], bytes)
		updated_bytes += bytes.size()


func _make_instance(title: String, mesh: ArrayMesh, skin: Skin) -> MeshInstance3D:
	var instance := MeshInstance3D.new()
	instance.name = title + (str(_index) if _index else "")
	instance.mesh = mesh
	instance.skin = skin
	instance.skeleton = ^".." if skin else ^""
	# Drags and swinging move vertices after the bounds were measured.
	instance.extra_cull_margin = 0.3
	return instance
