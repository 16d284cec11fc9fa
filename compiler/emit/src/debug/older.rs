//! How versions 2 to 4 spell what the rest of this module says in the terms of version 5. As in gcc,
//! what a version lacks is written as GNU's extension, or as a later version has it.

use gimli::{DwAt, DwForm, DwOp, DwTag};

use super::sections::LATEST_VERSION;

pub fn tag(tag: DwTag, version: u16) -> DwTag {
    match tag {
        _ if version == LATEST_VERSION => tag,
        gimli::DW_TAG_call_site => gimli::DW_TAG_GNU_call_site,
        gimli::DW_TAG_call_site_parameter => gimli::DW_TAG_GNU_call_site_parameter,
        _ => tag,
    }
}

pub fn attribute(name: DwAt, version: u16) -> DwAt {
    match name {
        _ if version == LATEST_VERSION => name,
        gimli::DW_AT_call_all_calls => gimli::DW_AT_GNU_all_call_sites,
        gimli::DW_AT_call_return_pc => gimli::DW_AT_low_pc,
        gimli::DW_AT_call_origin => gimli::DW_AT_abstract_origin,
        gimli::DW_AT_call_tail_call => gimli::DW_AT_GNU_tail_call,
        gimli::DW_AT_call_value => gimli::DW_AT_GNU_call_site_value,
        gimli::DW_AT_macros => gimli::DW_AT_GNU_macros,
        gimli::DW_AT_linkage_name if version < 4 => gimli::DW_AT_MIPS_linkage_name,
        _ => name,
    }
}

/// Each of these has the same bytes, but that a flag takes one.
pub fn form(form: DwForm, version: u16) -> DwForm {
    match form {
        _ if version >= 4 => form,
        gimli::DW_FORM_flag_present => gimli::DW_FORM_flag,
        gimli::DW_FORM_sec_offset => gimli::DW_FORM_data4,
        gimli::DW_FORM_exprloc => gimli::DW_FORM_block,
        _ => form,
    }
}

pub fn entry_value(version: u16) -> DwOp {
    if version == LATEST_VERSION { gimli::DW_OP_entry_value } else { gimli::DW_OP_GNU_entry_value }
}
