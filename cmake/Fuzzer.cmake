# With -DKRNOPT_FUZZ=ON and clang, the target krnopt-fuzz. tests/fuzz/run.py builds and runs it.
set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function -fno-sanitize-recover=all)
set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
# Tracing comparisons would halve the speed, and the dictionaries already hold the words that these parsers test for.
add_compile_options(${sanitizers} -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp -Wno-deprecated-declarations)
add_link_options(${sanitizers})

function(krnopt_add_fuzzer)
  file(GLOB sources CONFIGURE_DEPENDS tests/fuzz/*.cpp)
  list(FILTER sources EXCLUDE REGEX "_test\\.cpp$")
  add_executable(krnopt-fuzz ${sources})
  set_target_properties(krnopt-fuzz PROPERTIES UNITY_BUILD ON RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
  target_include_directories(krnopt-fuzz PRIVATE tests)
  target_link_libraries(krnopt-fuzz PRIVATE krnopt_all -fsanitize=fuzzer)
endfunction()
cmake_language(DEFER CALL krnopt_add_fuzzer)
