package org.jetbrains.kotlin.gradle.dsl

enum JvmTarget { JVM_17 }
