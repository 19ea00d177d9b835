# Gives `find_package(trackbound)` two targets: `trackbound::shared` and `trackbound::static`.
if(TARGET trackbound::shared)
  return()
endif()
get_filename_component(_trackbound_root "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)
set(_trackbound_lib "${_trackbound_root}/lib")

add_library(trackbound::shared SHARED IMPORTED)
add_library(trackbound::static STATIC IMPORTED)
set_target_properties(trackbound::shared trackbound::static PROPERTIES
  INTERFACE_INCLUDE_DIRECTORIES "${_trackbound_root}/include")
set_target_properties(trackbound::static PROPERTIES
  IMPORTED_LOCATION "${_trackbound_lib}/${CMAKE_STATIC_LIBRARY_PREFIX}trackbound${CMAKE_STATIC_LIBRARY_SUFFIX}"
  INTERFACE_LINK_LIBRARIES "@SYSTEM_LIBRARIES@")

if(MINGW)
  set_target_properties(trackbound::shared PROPERTIES
    IMPORTED_LOCATION "${_trackbound_lib}/trackbound.dll"
    IMPORTED_IMPLIB "${_trackbound_lib}/libtrackbound.dll.a")
elseif(WIN32)
  set_target_properties(trackbound::shared PROPERTIES
    IMPORTED_LOCATION "${_trackbound_lib}/trackbound.dll"
    IMPORTED_IMPLIB "${_trackbound_lib}/trackbound.dll.lib")
else()
  set_target_properties(trackbound::shared PROPERTIES
    IMPORTED_LOCATION "${_trackbound_lib}/libtrackbound${CMAKE_SHARED_LIBRARY_SUFFIX}")
endif()

unset(_trackbound_lib)
unset(_trackbound_root)
