extends "suite.gd"
## What needs a renderer. Screenshots go to res://tests/shots.

var code: String = expected("person").code


func test_skinned_vertices_equal_kkh_skin() -> void:
	var native := expected("person")
	var person := add_person(code, {"animation": &"walk", "face_shapes": true})
	await settle(person)
	person.player.seek(native.time[0], true)
	person.player.pause()
	await _draw()
	var walking := 0.0
	var jaw := 0.0
	var jaw_moved := 0.0
	var twins := {}
	for vertex: int in roundi(native.rest.size() / 3.0):
		twins.get_or_add(vector(native.rest, vertex), []).append(vertex)
	for instance: MeshInstance3D in person.get_mesh_instances():
		walking = maxf(
			walking,
			_farthest(instance, instance.bake_mesh_from_current_skeleton_pose(), twins, native.walking)
		)
		var shape := instance.find_blend_shape_by_name(&"jawOpen")
		for surface: int in instance.mesh.get_surface_count() if shape >= 0 else 0:
			var rest: PackedVector3Array = instance.mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
			var offsets: PackedVector3Array = instance.mesh.surface_get_blend_shape_arrays(surface)[shape][
				Mesh.ARRAY_VERTEX
			]
			for at: int in rest.size():
				jaw = maxf(jaw, _nearest(rest[at] + offsets[at], twins[rest[at]], native.jaw_open))
				jaw_moved = maxf(jaw_moved, offsets[at].length())
	expect_at_most(1000.0 * walking, 0.2, "mm from kkh_skin in a walk")
	expect_at_most(1000.0 * jaw, 0.01, "mm from kkh_skin with the jaw open")
	expect(jaw_moved > 0.01, "the jaw opens")


func test_skin_has_its_colour() -> void:
	var camera := _add_camera(0.002)
	for tone: String in ["dark", "brown", "fair"]:
		var native := expected(tone)
		var person := add_person(native.code, {"animation": &"", "visible": false})
		await settle(person)
		var mesh: ArrayMesh = person.get_mesh_instances()[0].mesh
		for surface: int in mesh.get_surface_count():
			mesh.surface_get_material(surface).shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		person.show()
		camera.position = vector(native.forehead) + Vector3.BACK
		var shot := await _draw()
		var seen := shot.get_pixelv(shot.get_size() / 2)
		var linear := vector(native.linear_colour)
		var right := Color(linear.x, linear.y, linear.z).linear_to_srgb()
		var worst := maxf(absf(seen.r - right.r), maxf(absf(seen.g - right.g), absf(seen.b - right.b)))
		expect_at_most(
			255.0 * worst,
			3.0,
			"%s skin is #%s for #%s, levels off" % [tone, seen.to_html(false), right.to_html(false)]
		)
		person.free()


func test_a_drag_sends_only_what_moved() -> void:
	var person := add_person(code, {"animation": &""})
	await settle(person)
	var camera := _add_camera(0.3)
	camera.position = Vector3(0.0, person.measure().eye_height, 1.0)
	var before := await _draw()
	var level := person.bake.levels[0]
	var mesh: ArrayMesh = level.instances[0].mesh
	person.look.set_slider("nose/nose-scale-horiz-decr|incr", 1.0)
	person.look.set_item_property(KKHLook.Slot.EYES, "iris", Color.RED)
	person.reshaped.connect(person._settle.stop, CONNECT_DEFERRED)
	var dragged := await _draw()
	expect(person.bake.levels[0] == level and level.updated_bytes > 0, "the mesh is updated in place")
	var whole := 0
	for surface: int in mesh.get_surface_count():
		whole += 20 * mesh.surface_get_array_len(surface)
	expect_at_most(100.0 * level.updated_bytes / whole, 25.0, "% of the vertices sent for a nose")
	person.bake_now()
	var fresh := await _draw()
	var change: float = before.compute_image_metrics(fresh, false).root_mean_squared
	var left: float = dragged.compute_image_metrics(fresh, false).root_mean_squared
	expect(change > 0.5, "the edit shows")
	expect_at_most(left / change, 0.15, "share of the change that a fresh bake still differs by")


func test_hair_and_cloth_swing() -> void:
	var person := add_person(code, {"animation": &""})
	await settle(person)
	var mesh: ArrayMesh = person.get_mesh_instances()[0].mesh
	var titles: Array[String] = ["hair", "long skirt", "skin"]
	var centre := func(title: String) -> float: return _mean_x(mesh, title)
	var at_rest := titles.map(centre)
	var sway := KKHSway.new()
	sway.wind = Vector3(8.0, 0.0, 0.0)
	person.add_child(sway)
	for frame: int in 20:
		await process_frame
	var blown := titles.map(centre)
	expect(
		blown[0] > at_rest[0] + 0.002 and blown[1] > at_rest[1] + 0.002,
		"with the wind: %s from %s" % [blown, at_rest]
	)
	expect(blown[2] == at_rest[2], "the skin stays")
	sway.free()
	expect(titles.map(centre) == at_rest, "and it all goes back")


func test_a_crowd_of_100() -> void:
	_add_camera(12.0).position = Vector3(0.0, 1.0, 20.0)
	# Vulkan frees the textures of earlier tests a few frames late.
	for frame: int in 5:
		await _draw()
	var before := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED)
	stage.hide()
	var crowd := budgets([KKHBudget.Preset.CROWD])
	var people: Array[KKHPerson] = []
	for index: int in 100:
		var place := Vector3(index % 20 * 0.6 - 5.7, floori(index / 20.0) * 2.0 - 4.0, 0.0)
		people.append(
			add_person(
				KKHLook.random(index).code, {"budgets": crowd, "animation": &"walk", "position": place}
			)
		)
	for person: KKHPerson in people:
		await settle(person)
	stage.show()
	await _draw()
	var shot := await _draw()
	DirAccess.make_dir_recursive_absolute("res://tests/shots")
	shot.save_png("res://tests/shots/crowd-%s.png" % RenderingServer.get_current_rendering_method())
	var draws := root.get_render_info(
		Viewport.RENDER_INFO_TYPE_VISIBLE, Viewport.RENDER_INFO_DRAW_CALLS_IN_FRAME
	)
	var bytes := RenderingServer.get_rendering_info(RenderingServer.RENDERING_INFO_TEXTURE_MEM_USED) - before
	expect(draws == 100, "%d draws for 100 people" % draws)
	expect(bytes > 0, "the textures are counted")
	# The budget's 0.3 MB each, and a third more for mipmaps.
	expect_at_most(bytes / 1e6, 40.0, "MB of textures")


func _add_camera(height: float) -> Camera3D:
	var camera := Camera3D.new()
	camera.set_orthogonal(height, 0.1, 50.0)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	stage.add_child(camera)
	return camera


func _draw() -> Image:
	await process_frame
	await RenderingServer.frame_post_draw
	return root.get_texture().get_image()


func _mean_x(mesh: ArrayMesh, title: String) -> float:
	var points := PackedVector3Array()
	for surface: int in mesh.get_surface_count():
		if mesh.surface_get_name(surface) == title:
			points += mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
	var sum := 0.0
	for point: Vector3 in points:
		sum += point.x
	return sum / points.size()


# Vertices are matched by where they are at rest, which those on a seam share.
func _nearest(point: Vector3, candidates: Array, native: Array) -> float:
	var least := INF
	for vertex: int in candidates:
		least = minf(least, point.distance_to(vector(native, vertex)))
	return least


func _farthest(instance: MeshInstance3D, posed: Mesh, twins: Dictionary, native: Array) -> float:
	var most := 0.0
	for surface: int in instance.mesh.get_surface_count():
		var rest: PackedVector3Array = instance.mesh.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
		var points: PackedVector3Array = posed.surface_get_arrays(surface)[Mesh.ARRAY_VERTEX]
		for at: int in rest.size():
			most = maxf(most, _nearest(points[at], twins[rest[at]], native))
	return most
