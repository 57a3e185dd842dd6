#include "scd_core/session/transaction_control.hpp"

#include "scd_core/sql/lexer.hpp"
#include "scd_core/values/text.hpp"

namespace scd {

void refuse_transaction_control(std::string_view sql) {
    // BEGIN TRANSACTION and SAVE TRANSACTION both have the word, which is reserved.
    for (const sql::Token& token : sql::tokenize(sql)) {
        if (token.is("TRAN") || token.is("TRANSACTION")) {
            return;
        }
        if (token.is("COMMIT") || token.is("ROLLBACK")) {
            fail("Its {} would end the load's own transaction. Take it out; to stop the load, raise an error.",
                 to_upper(token.text));
        }
    }
}

}  // namespace scd
