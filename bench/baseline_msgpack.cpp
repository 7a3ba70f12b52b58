// The baselines that are built from msgpack-cxx. None of them sorts keys or checks UTF-8.
#include "order.hpp"

namespace bench::baseline {
namespace {

using Packer = msgpack::packer<msgpack::sbuffer>;

// A cleared zone keeps its first chunk, so most documents need no allocation at all.
constexpr std::size_t kZoneChunk = 1 << 20;

void replay(const std::vector<Call>& calls, Packer packer) {
  for (const Call& call : calls) {
    switch (call.to) {
      case Call::To::null: packer.pack_nil(); break;
      case Call::To::boolean: packer.pack(call.integer != 0); break;
      case Call::To::integer: packer.pack_int64(call.integer); break;
      case Call::To::floating: packer.pack_double(call.floating); break;
      case Call::To::string:
      case Call::To::key: packer.pack_str(call.size).pack_str_body(call.chars, call.size); break;
      case Call::To::begin_array: packer.pack_array(call.size); break;
      case Call::To::begin_map: packer.pack_map(call.size); break;
      case Call::To::end_array:
      case Call::To::end_map: break;
    }
  }
}

Documents packed(const Input& input) {
  const Calls calls = calls_that_write(input);
  return Documents(for_documents(input, [&](std::size_t index) {
    msgpack::sbuffer buffer;
    replay(calls.documents[index], buffer);
    return std::string(buffer.data(), buffer.size());
  }));
}

void transcode(const msgpack::object& tree, canon::Writer& writer) {
  switch (tree.type) {
    case msgpack::type::NIL: writer.null(); break;
    case msgpack::type::BOOLEAN: writer.boolean(tree.via.boolean); break;
    case msgpack::type::STR: writer.string(tree.as<std::string_view>()); break;
    case msgpack::type::ARRAY:
      writer.begin_array();
      for (const auto& item : std::span(tree.via.array.ptr, tree.via.array.size)) {
        transcode(item, writer);
      }
      writer.end_array();
      break;
    case msgpack::type::MAP:
      writer.begin_map();
      for (const auto& [key, value] : std::span(tree.via.map.ptr, tree.via.map.size)) {
        transcode(value, writer.key(key.as<std::string_view>()));
      }
      writer.end_map();
      break;
    default: writer.floating(tree.as<double>());
  }
}

std::string loose_value_of_tree(const msgpack::object& tree) {
  canon::Writer writer;
  transcode(tree, writer);
  return loose_value_of_bytes(canon::as_chars(writer.finish()->bytes()));
}

// `pack(index, buffer)` writes one document into the reused buffer.
template <class Pack>
Job packing_job(const Input& input, Pack pack) {
  auto step = [write = std::move(pack), buffer = msgpack::sbuffer()](std::size_t index) mutable {
    buffer.clear();
    write(index, buffer);
    return std::string_view(buffer.data(), buffer.size());
  };
  return make_job(input, std::move(step), [](std::string_view output) {
    return loose_value_of_tree(*msgpack::unpack(output.data(), output.size()));
  });
}

}  // namespace

std::string msgpack_cxx_version() { return MSGPACK_VERSION; }

Job walk(const Input& input) {
  auto step = [documents = packed(input)](std::size_t index) {
    msgpack::null_visitor visitor;
    std::size_t end = 0;
    return msgpack::parse(documents[index].data(), documents[index].size(), end, visitor) &&
           end == documents[index].size();
  };
  return make_job(input, std::move(step), kVerdict);
}

Job unpack(const Input& input) {
  auto step = [documents = packed(input),
               zone = std::make_shared<msgpack::zone>(kZoneChunk)](std::size_t index) {
    zone->clear();
    return msgpack::unpack(*zone, documents[index].data(), documents[index].size());
  };
  return make_job(input, std::move(step), loose_value_of_tree);
}

Job pack_tree(const Input& input) {
  const Documents documents = packed(input);
  const auto zone = std::make_shared<msgpack::zone>(kZoneChunk);
  const auto trees = for_documents(input, [&](std::size_t index) {
    return msgpack::unpack(*zone, documents[index].data(), documents[index].size());
  });
  return packing_job(input, [zone, trees](std::size_t index, msgpack::sbuffer& buffer) {
    msgpack::pack(buffer, trees[index]);
  });
}

Job pack_calls(const Input& input) {
  return packing_job(input,
                     [calls = calls_that_write(input)](std::size_t index, msgpack::sbuffer& out) {
                       replay(calls.documents[index], out);
                     });
}

Job pack_structs(const Input& input) {
  return with_orders(input, [&](auto orders) {
    return packing_job(input, [all = std::move(orders)](std::size_t index, msgpack::sbuffer& out) {
      msgpack::pack(out, all[index]);
    });
  });
}

Job unpack_structs(const Input& input) {
  const auto zone = std::make_shared<msgpack::zone>(kZoneChunk);
  const auto documents = std::make_shared<Documents>(packed(input));
  return reading_orders(input, [=]<class T>(std::size_t index, std::type_identity<T>) {
    // Strings stay where they lie until they are copied into the structs.
    const auto in_place = [](msgpack::type::object_type, std::size_t, void*) { return true; };
    const std::string_view bytes = (*documents)[index];
    zone->clear();
    return msgpack::unpack(*zone, bytes.data(), bytes.size(), in_place).template as<T>();
  });
}

}  // namespace bench::baseline
