// A sample of each language, and its definitions as "FIRST-LAST kind qualified". `café` stands before some names.
const script = `import { a } from "./a"; // café 😀
export const LIMIT = 3;
@sealed
export class Shop {
  @logged
  total() {
    function inner() {}
  }
  close = () => {};
}
/* é😀 */ export const add = (x) => {
  const local = "function fake() {}";
};
exports.café = function café() {};
Shop.prototype.open = function () {};
export default function () {}
`;
const scriptDefinitions = `2-2 constant LIMIT, 3-10 class Shop, 5-8 method Shop.total, 7-7 function Shop.total.inner,
  9-9 method Shop.close, 11-13 function add, 14-14 function café, 15-15 method Shop.open, 16-16 function default`;
const types = `export interface Cart {
  size(): number;
}
export const enum Color { Red }
export type Id = string;
namespace Tools {
  export abstract class Base { abstract run(): void; }
}
`;
const typeDefinitions = `17-19 interface Cart, 18-18 method Cart.size, 20-20 enum Color, 21-21 type Id,
  22-24 namespace Tools, 23-23 class Tools.Base, 23-23 method Tools.Base.run`;
const view = "const View = () => <p>é</p>;\n";

export const SAMPLES = {
  "a.js": [script, scriptDefinitions],
  "a.jsx": [script + view, `${scriptDefinitions}, 17-17 function View`],
  "a.ts": [script + types, `${scriptDefinitions}, ${typeDefinitions}`],
  "a.tsx": [script + types + view, `${scriptDefinitions}, ${typeDefinitions}, 25-25 function View`],
  "a.py": [
    `LIMIT = "é😀 def fake(): pass"
@dataclass
class Shop:
    class Color(Enum):
        RED = 1
    @property
    async def café(self):
        def inner():
            pass
        key = lambda: 1

# about Id
type Id = int
`,
    `1-1 constant LIMIT, 2-10 class Shop, 4-5 class Shop.Color, 6-10 method Shop.café, 8-9 function Shop.café.inner,
  10-10 function Shop.café.key, 13-13 type Id`,
  ],
  "a.go": [
    `package shop // é😀
type Shop[T any] struct {
	n int
}
type (
	Cart interface { Size() int }
	Id = string
)
const Red, Blue = 1, 2
func (s *Shop[T]) Total() int {
	type row int
	var local = 1
	return local
}
/* é😀 */ func Café() {}
`,
    `2-4 struct Shop, 6-6 interface Cart, 6-6 method Cart.Size, 7-7 type Id, 9-9 constant Red, 9-9 constant Blue,
  10-14 method Shop.Total, 11-11 type Shop.Total.row, 15-15 function Café`,
  ],
  "a.rs": [
    `// é😀
#[derive(Debug)]
#[repr(C)]
pub struct Shop<T>(T);
pub enum Color { Red }
pub trait Cart { fn size(&self) -> u8; }
type Id = u8;
impl<T> Shop<T> {
    #[inline]
    pub fn total(&self) {
        fn inner() {}
    }
}
mod tools { /* é😀 */ pub fn café() {} }
macro_rules! twice { () => {}; }
const LIMIT: u8 = 1;
`,
    `2-4 struct Shop, 5-5 enum Color, 6-6 trait Cart, 6-6 method Cart.size, 7-7 type Id, 8-13 impl Shop,
  9-12 method Shop.total, 11-11 function Shop.total.inner, 14-14 module tools, 14-14 function tools.café,
  15-15 macro twice, 16-16 constant LIMIT`,
  ],
  "a.c": [
    `#define LIMIT 3
#define TWICE(x) \\
  (2 * (x))

typedef struct shop {
  union value { int n; } v;
} shop;
typedef int (*handler)(struct shop *);
enum color { RED };
int declared(void);
static char *
total(struct shop *s) {
  return 0;
}
/* é😀 */ int (*pick(int n))(int) { return 0; }
`,
    `1-1 macro LIMIT, 2-3 macro TWICE, 5-7 struct shop, 6-6 union shop.value, 8-8 type handler, 9-9 enum color,
  11-14 function total, 15-15 function pick`,
  ],
  "a.h": [
    `namespace store {
template <typename T>
class Shop {
 public:
  Shop() {}
  ~Shop() {}
  int total();
  bool operator==(const Shop &) const { return true; }
  struct Row { int n; };
};
enum class Color { Red };
using Id = int;
}
template <typename T>
/* é😀 */ int &store::Shop<T>::total() { return n; }
`,
    `1-13 namespace store, 2-10 class store.Shop, 5-5 method store.Shop.Shop, 6-6 method store.Shop.~Shop,
  8-8 method store.Shop.operator==, 9-9 struct store.Shop.Row, 11-11 enum store.Color, 12-12 type store.Id,
  14-15 method store.Shop.total`,
  ],
  "A.java": [
    `// é😀
@Entity
public class Shop {
  Shop() {}
  @Override
  public int café() {
    return 1;
  }
  enum Color { RED }
}
/* é😀 */ interface Cart { int size(); }
record Row(int n) {}
`,
    `2-10 class Shop, 4-4 constructor Shop.Shop, 5-8 method Shop.café, 9-9 enum Shop.Color, 11-11 interface Cart,
  11-11 method Cart.size, 12-12 record Row`,
  ],
  "a.rb": [
    `# é😀
module Store
  LIMIT = 3
  class Shop < Base
    def café?
      1
    end
    def self.open; end
    private def name=(value); end
  end
end
class Store::Cart; end
`,
    `2-11 module Store, 3-3 constant Store.LIMIT, 4-10 class Store.Shop, 5-7 method Store.Shop.café?,
  8-8 method Store.Shop.open, 9-9 method Store.Shop.name=, 12-12 class Store.Cart`,
  ],
  "a.php": [
    `<p>é😀</p><?php
namespace Store;
#[Entity]
final class Shop {
  const LIMIT = 3;
  public function café() {
    function inner() {}
  }
}
interface Cart { function size(); }
trait Logs {}
enum Color { case Red; }
`,
    `2-2 namespace Store, 3-9 class Shop, 5-5 constant Shop.LIMIT, 6-8 method Shop.café, 7-7 function Shop.café.inner,
  10-10 interface Cart, 10-10 method Cart.size, 11-11 trait Logs, 12-12 enum Color`,
  ],
  "a.cs": [
    `using System; // é😀
using Id = System.Int32;
namespace Store {
  [Serializable]
  public class Shop {
    public Shop() {}
    public int Size { get; set; }
    public int Café() {
      int Inner() => 1;
      return Inner();
    }
  }
  interface ICart { void Add(); }
  enum Color { Red }
  record Row(int N);
}
`,
    `2-2 type Id, 3-16 namespace Store, 4-12 class Store.Shop, 6-6 constructor Store.Shop.Shop,
  7-7 property Store.Shop.Size, 8-11 method Store.Shop.Café, 9-9 function Store.Shop.Café.Inner,
  13-13 interface Store.ICart, 13-13 method Store.ICart.Add, 14-14 enum Store.Color, 15-15 record Store.Row`,
  ],
  "a.sql": [
    `-- é😀 create table fake (n int);
CREATE TABLE IF NOT EXISTS store."café" (
  note text DEFAULT 'a;b'
);
create unique index by_note on store.café (note);
CREATE INDEX ON shop (n);
CREATE OR REPLACE FUNCTION total() RETURNS int AS $$
  BEGIN RETURN 1; END;
$$ LANGUAGE plpgsql;
CREATE TRIGGER audit AFTER INSERT ON shop BEGIN
  UPDATE shop SET n = CASE WHEN n THEN 1 END;
END;
INSERT INTO shop VALUES (1);
CREATE TYPE color AS ENUM ('red');
`,
    `2-4 table store.café, 5-5 index by_note, 7-9 function total, 10-12 trigger audit, 14-14 type color`,
  ],
};
