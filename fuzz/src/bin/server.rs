#![no_main]

use ravelin_fuzz::messages;

ravelin_fuzz::target!(messages::to_server, messages::from_a_client());
