#include "tds_gateway/tds/requests.hpp"

#include <algorithm>

#include "tds_gateway/tds/values.hpp"

namespace scd::tds {
namespace {

constexpr uint16_t transaction_header = 2;
constexpr uint8_t next_rpc = 0xFF;
constexpr uint8_t next_rpc_skip_this = 0xFE;
constexpr size_t max_parameters = 2103;  // SQL Server's 2,100, and sp_prepexec's own
constexpr size_t max_parts = 1'000'000;  // RPCs and parameters in one message

// By procedure id.
constexpr std::string_view system_procedures[] = {
    "sp_cursor",          "sp_cursoropen",  "sp_cursorprepare", "sp_cursorexecute", "sp_cursorprepexec",
    "sp_cursorunprepare", "sp_cursorfetch", "sp_cursoroption",  "sp_cursorclose",   "sp_executesql",
    "sp_prepare",         "sp_execute",     "sp_prepexec",      "sp_prepexecrpc",   "sp_unprepare",
};

std::string read_procedure_name(Reader& reader) {
    const uint16_t length = reader.u16();
    if (length != 0xFFFF) {
        return reader.text(length);
    }
    const uint16_t id = reader.u16();
    if (id == 0 || id > std::size(system_procedures)) {
        throw ProtocolError(fmt::format("There is no procedure with the id {}.", id));
    }
    return std::string(system_procedures[id - 1]);
}

RpcParameter read_parameter(Reader& reader) {
    RpcParameter parameter{.name = reader.short_text()};
    const uint8_t status = reader.u8();
    parameter.output = (status & 0x01) != 0;
    parameter.use_default = (status & 0x02) != 0;
    parameter.type = read_type(reader, Place::Parameter);
    const ByteView start = reader.rest();
    read_field(reader, parameter.type, Place::Parameter, nullptr);
    parameter.field = reader.since(start);
    return parameter;
}

}  // namespace

Headed split_headers(ByteView payload) {
    Reader reader(payload);
    Reader headers(reader.bytes(Reader(payload).u32()));
    const size_t headers_size = headers.rest().size();
    Headed headed{.body = reader.rest()};
    for (headers.skip(4); !headers.empty();) {
        const size_t offset = headers_size - headers.rest().size();
        Reader header(headers.bytes(Reader(headers).u32()));
        if (header.skip(4).u16() == transaction_header) {
            headed.transaction = header.u64();
            headed.transaction_offset = offset + 6;
            header.u32();
        }
    }
    return headed;
}

Bytes with_headers(uint64_t transaction, ByteView body) {
    Bytes payload;
    Writer(payload).u32(22).u32(18).u16(transaction_header).u64(transaction).u32(1).bytes(body);
    return payload;
}

void set_transaction(Bytes& payload, uint64_t transaction) {
    if (const size_t offset = split_headers(payload).transaction_offset; offset > 0) {
        Bytes header;
        Writer(header).u64(transaction).u32(1);
        std::copy(header.begin(), header.end(), &payload[offset]);
    }
}

Value RpcParameter::value() const {
    Reader reader(field);
    return read_value(reader, type, Place::Parameter);
}

std::vector<Rpc> decode_rpcs(ByteView body) {
    std::vector<Rpc> rpcs;
    Reader reader(body);
    size_t parts = 0;
    do {
        const ByteView start = reader.rest();
        Rpc& rpc = rpcs.emplace_back(Rpc{read_procedure_name(reader)});
        reader.skip(2);  // option flags, none of which SQL Server 2016 and later act on in a reply
        while (!reader.empty() && reader.peek() < next_rpc_skip_this && rpc.parameters.size() <= max_parameters) {
            rpc.parameters.push_back(read_parameter(reader));
        }
        parts += 1 + rpc.parameters.size();
        if (rpc.parameters.size() > max_parameters || parts > max_parts) {
            throw ProtocolError("The request has too many parameters: at most 2,100 a call, and a million in all.");
        }
        rpc.bytes = reader.since(start);
        rpc.skipped = !reader.empty() && reader.u8() != next_rpc;
    } while (!reader.empty());
    return rpcs;
}

TransactionRequest decode_transaction_request(ByteView body) {
    Reader reader(body);
    TransactionRequest request{static_cast<TransactionRequest::Kind>(reader.u16())};
    if (request.is_distributed()) {
        return request;
    }
    if (request.kind > TransactionRequest::Save) {
        throw ProtocolError("The transaction request is of an unknown kind.");
    }
    if (request.kind == TransactionRequest::Begin) {
        reader.skip(1);  // the isolation level
    }
    // Unlike other names, this one's length is in bytes.
    request.name = from_utf16(reader.bytes(reader.u8()));
    request.begins_another = request.kind != TransactionRequest::Begin && !reader.empty() && (reader.u8() & 1) != 0;
    return request;
}

}  // namespace scd::tds
