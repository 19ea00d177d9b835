cmake_minimum_required(VERSION 3.16)
project(jolt_game CXX)

find_package(trackbound REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/../..")
find_package(Jolt REQUIRED)

# A game copies these files. The first two join Trackbound to any Jolt world, and the third stands for the game's own.
add_library(jolt_host STATIC jolt_host.cpp jolt_shapes.cpp game_world.cpp)
target_include_directories(jolt_host PUBLIC .)
target_compile_features(jolt_host PUBLIC cxx_std_17)
target_link_libraries(jolt_host PUBLIC trackbound::shared Jolt::Jolt)

add_executable(jolt_game main.cpp)
target_link_libraries(jolt_game jolt_host)
