# Run it again when the shapes of skirts change: see docs/sway.md.
add_executable(kkhuman-skirt-weights main.c costs.c poses.c specimens.c)
target_link_libraries(kkhuman-skirt-weights PRIVATE kkhuman_internal)
