// The side that loads and runs a variant's code. It takes the steps of protocol/messages.hpp.
#pragma once

namespace polybench {

class Script;

/// Answers the steps that come on this socket, until it ends. Without a script, the variant is a
/// module.
void serve_judge(int socket, Script* script);

/// The hidden command `polybench executor SOCKET`. Standard output is left to the variant.
int executor_main(int socket);

}  // namespace polybench
