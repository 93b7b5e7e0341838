# Runs the compiler command in COMMAND, and passes if its first error holds the text in EXPECTED.
execute_process(COMMAND ${COMMAND} OUTPUT_VARIABLE output ERROR_VARIABLE output)
string(REGEX MATCH "error[^\n]*" first_error "${output}")
string(FIND "${first_error}" "${EXPECTED}" position)
if(position EQUAL -1)
  message(FATAL_ERROR "The first error should say '${EXPECTED}', but the compiler said:\n${output}")
endif()
