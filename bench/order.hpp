// The structs that both libraries encode: the generated inputs named "orders".
#pragma once

#include <canon/codec.hpp>
#include <msgpack.hpp>

#include "job.hpp"

namespace bench {

struct Address {
  std::string street, city, postcode, country;
  MSGPACK_DEFINE_MAP(street, city, postcode, country)
};
CANON_FIELDS(Address, street, city, postcode, country)

struct Item {
  std::string sku, title;
  int quantity;
  double price;
  MSGPACK_DEFINE_MAP(sku, title, quantity, price)
};
CANON_FIELDS(Item, sku, title, quantity, price)

struct Order {
  std::int64_t id;
  std::string placed_at, customer, email;
  Address address;
  std::vector<Item> items;
  double total;
  bool paid;
  std::vector<std::string> coupons;
  MSGPACK_DEFINE_MAP(id, placed_at, customer, email, address, items, total, paid, coupons)
};
CANON_FIELDS(Order, id, placed_at, customer, email, address, items, total, paid, coupons)

// `make(documents)`, where each document is an Order or, for a table, a vector of them.
template <class Make>
Job with_orders(const Input& input, Make make) {
  const auto decoded = [&]<class T>(std::type_identity<T>) {
    return for_documents(input, [&](std::size_t index) {
      return *canon::decode<T>(canon::as_bytes(input.bytes[index]));
    });
  };
  return input.family == "records" ? make(decoded(std::type_identity<Order>()))
                                   : make(decoded(std::type_identity<std::vector<Order>>()));
}

// `read(index, type)` gives a new Order or vector of them.
template <class Read>
Job reading_orders(const Input& input, Read read) {
  return with_orders(input, [&]<class T>(const std::vector<T>& /*expected*/) {
    const auto step = [read](std::size_t index) { return read(index, std::type_identity<T>()); };
    return make_job(input, step, [](const T& orders) { return canon::hash_value(orders)->hex(); });
  });
}

}  // namespace bench
