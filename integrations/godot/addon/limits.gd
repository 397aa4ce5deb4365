@tool
class_name KKHLimits
extends Resource
## Who a game lets in. As it comes, that is any adult. A maximum of 0 is no limit.

@export_range(1.0, 90.0, 1.0, "suffix:years") var min_years := 18.0
@export_range(0.0, 90.0, 1.0, "suffix:years") var max_years := 0.0
@export_range(0.0, 2.5, 0.01, "suffix:m") var min_height := 0.0
@export_range(0.0, 2.5, 0.01, "suffix:m") var max_height := 0.0
## Sliders, or groups of them, that must stay at their defaults.
@export var banned_sliders := PackedStringArray()
## An empty list allows everything. To allow nothing, list one empty name.
@export var allowed_hair := PackedStringArray()
@export var allowed_garments := PackedStringArray()
## Skins, beards, marks and the rest.
@export var allowed_items := PackedStringArray()
