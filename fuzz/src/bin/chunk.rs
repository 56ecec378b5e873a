#![no_main]

use ravelin_fuzz::messages;

ravelin_fuzz::target!(messages::chunk, messages::chunks());
