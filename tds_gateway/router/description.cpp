#include "tds_gateway/router/description.hpp"

#include "scd_core/values/system_types.hpp"
#include "tds_gateway/tds/wire_type.hpp"

namespace scd::router {
namespace {

constexpr SqlType sysname = nvarchar_type(128);
constexpr SqlType smallint{TypeKind::SmallInt};
constexpr SqlType tinyint{TypeKind::TinyInt};

std::vector<std::pair<Column, Value>> describe(const Column& column, int64_t ordinal, const tds::Collation& collation,
                                               const Value& collation_name) {
    const tds::WireType wire = tds::wire_type(column.type, collation);
    const SqlType type = tds::sql_type(wire);
    const values::SystemType system = values::system_type(type);
    const int64_t tds_length = type.kind == TypeKind::Decimal ? 17
                               : type.length == max_length    ? wire.size
                                                              : system.size;
    const auto if_text = [&](const Value& value) { return type.is_text() ? value : Value(); };
    const Value no = int64_t{0};
    return {
        {{"is_hidden", bit_type}, no},
        {{"column_ordinal", int_type}, ordinal},
        {{"name", sysname}, column.name.empty() ? Value() : column.name},
        {{"is_nullable", bit_type}, int64_t{1}},
        {{"system_type_id", int_type}, system.id},
        {{"system_type_name", nvarchar_type(256)}, type_name(type)},
        {{"max_length", smallint}, system.size},
        {{"precision", tinyint}, system.precision},
        {{"scale", tinyint}, system.scale},
        {{"collation_name", sysname}, if_text(collation_name)},
        {{"user_type_id", int_type}, {}},
        {{"user_type_database", sysname}, {}},
        {{"user_type_schema", sysname}, {}},
        {{"user_type_name", sysname}, {}},
        {{"assembly_qualified_type_name", nvarchar_type(4000)}, {}},
        {{"xml_collection_id", int_type}, {}},
        {{"xml_collection_database", sysname}, {}},
        {{"xml_collection_schema", sysname}, {}},
        {{"xml_collection_name", sysname}, {}},
        {{"is_xml_document", bit_type}, no},
        {{"is_case_sensitive", bit_type}, int64_t{type.is_text() && (collation[2] & 0x10) == 0}},
        {{"is_fixed_length_clr_type", bit_type}, no},
        {{"source_server", sysname}, {}},
        {{"source_database", sysname}, {}},
        {{"source_schema", sysname}, {}},
        {{"source_table", sysname}, {}},
        {{"source_column", sysname}, {}},
        {{"is_identity_column", bit_type}, no},
        {{"is_part_of_unique_key", bit_type}, {}},
        {{"is_updateable", bit_type}, no},
        {{"is_computed_column", bit_type}, no},
        {{"is_sparse_column_set", bit_type}, no},
        {{"ordinal_in_order_by_list", smallint}, {}},
        {{"order_by_is_descending", smallint}, {}},
        {{"order_by_list_length", smallint}, {}},
        {{"tds_type_id", int_type}, int64_t{wire.id}},
        {{"tds_length", int_type}, tds_length},
        {{"tds_collation_id", int_type}, if_text(int64_t{static_cast<int32_t>(tds::Reader(collation).u32())})},
        {{"tds_collation_sort_id", tinyint}, if_text(int64_t{collation[4]})},
    };
}

}  // namespace

ResultSet description_of(const std::vector<Column>& columns, const tds::Collation& collation,
                         const Value& collation_name) {
    ResultSet result;
    for (const auto& [heading, value] : describe({}, 0, collation, collation_name)) {
        result.columns.push_back(heading);
    }
    for (const Column& column : columns) {
        Row& row = result.rows.emplace_back();
        for (const auto& [heading, value] : describe(column, std::ssize(result.rows), collation, collation_name)) {
            row.push_back(value);
        }
    }
    return result;
}

}  // namespace scd::router
