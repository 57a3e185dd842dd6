#pragma once

#include "tds_gateway/tds/bytes.hpp"

// What the fuzzers run, and what the unit tests replay the saved inputs through.
// Bad input may only throw Error. A broken promise throws std::logic_error, which nothing here catches.
namespace scd::fuzz {

// The first byte picks PRELOGIN, LOGIN7, a request or a reply.
void tds_messages(tds::ByteView input);
// What a client sends after login, with and without MARS.
void smp(tds::ByteView input);
// T-SQL, as far as the plan for splitting it.
void batch(tds::ByteView input);

// The names, lists, expressions and dates inside arguments, and stored definitions.
void definition(tds::ByteView input);

}  // namespace scd::fuzz
