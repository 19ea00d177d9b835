cmake_minimum_required(VERSION 3.16)
project(drive C)

find_package(trackbound REQUIRED PATHS "${CMAKE_CURRENT_LIST_DIR}/../..")
add_executable(drive drive.c)
target_link_libraries(drive trackbound::static)
