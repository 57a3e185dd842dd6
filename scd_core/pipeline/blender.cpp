#include "scd_core/pipeline/blender.hpp"

#include "scd_core/pipeline/capture.hpp"
#include "scd_core/sql/writes.hpp"

namespace scd {

Blender::Blender(const Reading& reading, int64_t last_row)
    : binding_(reading.binding), lanes_(reading.source.lanes()), is_borrowed_(lanes_.size()), last_row_(last_row) {
    blends_.add_column("scd_row", false);
    blends_.add_column("scd_base", false);
    for (const Mapped* lane : lanes_) {
        blends_.add_column(lane->slot.text(), false);
    }
}

void Blender::give_rows(const Member& member, std::vector<Edit>& edits) {
    std::vector<int64_t> rows(member.lanes.blends.size());
    const auto replace = [&](int64_t& row) {
        if (!is_blend(row)) {
            return;
        }
        const size_t place = place_of_blend(row);
        if (rows[place] == 0) {
            const Blend& blend = member.lanes.blends[place];
            blends_.append(rows[place] = ++last_row_);
            blends_.append(blend.base);
            for (size_t lane = 0; lane < lanes_.size(); ++lane) {
                blends_.append(blend.rows[lane]);
                is_borrowed_[lane] = is_borrowed_[lane] || blend.rows[lane] != 0;
            }
        }
        row = rows[place];
    };
    for (Edit& edit : edits) {
        std::ranges::for_each(edit.rows, replace);
        for (PreviousValue& value : edit.previous) {
            replace(value.row);
        }
    }
}

// One statement for each column, since a join for each could pass a server's limit.
void Blender::add_rows(Session& session) {
    if (blends_.rows() == 0) {
        return;
    }
    blends_.upload(session);
    sql::Settings columns{{"scd_row", "b.scd_row"}, {"scd_member", "r.scd_member"}, {"scd_part", Part::Blend}};
    for (const Input& input : binding_.attributes) {
        columns.push_back({input.slot, input.slot_in("r")});
    }
    SqlList statements{
        sql::insert_rows("#scd_rows", columns, "#scd_blends AS b JOIN #scd_rows AS r ON r.scd_row = b.scd_base")};
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
        const Mapped& input = *lanes_[lane];
        if (is_borrowed_[lane] && !input.is_link()) {
            statements.push_back(sql::update_rows("r", {{input.slot, input.slot_in("o")}},
                                                  Sql(R"(
                                                      #scd_rows AS r
                                                      JOIN #scd_blends AS b ON b.scd_row = r.scd_row AND {row} <> 0
                                                      LEFT JOIN #scd_rows AS o ON o.scd_row = {row})",
                                                      {{"row", input.slot_in("b")}})));
        }
    }
    session.execute(sql::statements(statements));
}

}  // namespace scd
