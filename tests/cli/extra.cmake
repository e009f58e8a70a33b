find_program(KRNOPT_PYTHON python3)
add_test(NAME Limits COMMAND ${KRNOPT_PYTHON} -B ${PROJECT_SOURCE_DIR}/bench/limits.py $<TARGET_FILE:krnopt>)
