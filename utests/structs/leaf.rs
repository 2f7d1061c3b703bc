//! One scalar or bit-field of a record, and the host's side of the `WORD_` and `FLIP_` macros in access.cl.

use cl_utest::Type;

/// Some bits of an unsigned integer; at most 32.
#[derive(Clone, Copy)]
pub struct Field {
    shift: u32,
    width: u32,
    signed: bool,
}

impl Field {
    /// Neighbouring fields from bit 0 up; a negative width makes one signed.
    pub fn cut(widths: &[i32]) -> impl Iterator<Item = Self> {
        widths.iter().scan(0, |end, &width| {
            let field = Self { shift: *end, width: width.unsigned_abs(), signed: width < 0 };
            *end += field.width;
            Some(field)
        })
    }
}

pub struct Leaf {
    /// What follows the record's name in C.
    pub path: String,
    pub element: Type,
    pub offset: usize,
    pub field: Option<Field>,
    /// False in the later members of a union.
    pub writable: bool,
}

impl Leaf {
    /// This leaf's entry in the `LEAVES(X, r)` macro.
    pub fn entry(&self, number: usize) -> String {
        let kind = match self.field {
            Some(Field { signed: true, .. }) => "signed_field",
            Some(_) => "field",
            None if self.element.is_float() => self.element.name(),
            None if self.element.size() == 8 => "wide",
            None => "narrow",
        };
        let (shift, width) = self.field.map_or((0, 0), |field| (field.shift, field.width));
        format!("X({number}, {kind}, {}, r{}, {shift}, {width})", self.element, self.path)
    }

    pub fn bytes(&self) -> std::ops::Range<usize> {
        self.offset..self.offset + self.element.size()
    }

    fn load(&self, record: &[u8]) -> u64 {
        self.element.decode(&record[self.bytes()]).next().expect("one element")
    }

    fn update(&self, record: &mut [u8], change: impl Fn(u64) -> u64) {
        let changed = self.element.encode([change(self.load(record))]);
        record[self.bytes()].copy_from_slice(&changed);
    }

    /// Makes a float a normal number, since a device may alter NaNs and subnormals on the way.
    pub fn make_normal(&self, record: &mut [u8]) {
        if self.element.is_float() {
            let top = self.element.width() - 2;
            self.update(record, |bits| bits & !(1 << top) | 1 << (top - 1));
        }
    }

    /// The word that a kernel reports for this leaf.
    pub fn word(&self, record: &[u8]) -> u32 {
        let bits = self.load(record);
        match self.field {
            Some(Field { shift, width, signed }) => {
                let on_top = ((bits >> shift) as u32) << (32 - width);
                if signed { (on_top as i32 >> (32 - width)) as u32 } else { on_top >> (32 - width) }
            }
            None if self.element.size() == 8 => (bits as u32).wrapping_add(((bits >> 32) as u32).wrapping_mul(3)),
            None => self.element.integer(bits) as u32,
        }
    }

    /// Flips the bits that a kernel flips for `by`.
    pub fn flip(&self, record: &mut [u8], by: u32) {
        let flipped = match self.field {
            Some(Field { shift, width, .. }) => u64::from(by & u32::MAX >> (32 - width)) << shift,
            None if self.element.is_float() => u64::from(by & 0xffff),
            None => u64::from(by) << 32 | u64::from(by),
        };
        self.update(record, |bits| bits ^ flipped);
    }
}
